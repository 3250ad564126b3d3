using Saito.Classroom.Live;
using Saito.Storage;
using Saito.Storage.School;
using static Saito.Classroom.SchoolException;

namespace Saito.Classroom.Lessons;

/// <summary>Starts, steps through and ends lessons. Asking twice, as with a double tap, does it once.</summary>
public sealed class LessonEdits(School school, SchoolClock clock, LiveReadings live)
{
    /// <summary>A lesson that nobody ends stops by itself, so that the next wearers' readings stay out of it.</summary>
    public const long LongestLesson = 4 * 60 * UnixTime.Minute;

    /// <summary>A copy of a step of the plan, as a phase of a lesson.</summary>
    public static LessonPhase Taught(Lesson lesson, IReadOnlyList<Phase> plan, int step, long from) =>
        new()
        {
            LessonId = lesson.Id,
            FromTime = from,
            Step = step,
            Name = plan[step].Name,
            Kind = plan[step].Kind,
            Minutes = plan[step].Minutes,
            Video = plan[step].Video,
        };

    /// <summary>Starts the first phase, and gives the students the devices that they had in the last lesson.</summary>
    public void Start(long classId) => school.ChangeClass(classId, (state, change) =>
        {
            Unless(state.Classes.ContainsKey(classId), "This class has been deleted.");
            if (state.LessonOf(classId) is not null)
            {
                return;
            }

            var lesson = new Lesson { ClassId = classId, FromTime = clock.Now };
            change.Add(lesson);
            change.AddPhase(lesson, Taught(lesson, state.PlanOf(classId), 0, lesson.FromTime));
            GiveBack(classId, fromRunningLessons: false, lesson.FromTime, state, change);
        });

    /// <summary>The last lesson's devices that are in another class's lesson, as when nobody ended that.</summary>
    public List<string> HeldElsewhere(long classId)
    {
        var state = school.State;
        return [.. LastDevices(state, classId).Select(last => last.Device).Where(device => IsInLesson(state, device))];
    }

    public void TakeOver(long classId) =>
        school.ChangeClass(classId, (state, change) =>
            GiveBack(classId, fromRunningLessons: true, clock.Now, state, change)
        );

    public void GoTo(long classId, int step) => school.ChangeClass(classId, (state, change) =>
        {
            var lesson = state.LessonOf(classId);
            var plan = state.PlanOf(classId);
            Unless(lesson is not null, "The lesson has ended. Start a new one.");
            Unless(step >= 0 && step < plan.Count, "The plan has no such step.");
            var present = state.PhaseOf(classId)!;
            if (present.Step != step)
            {
                // The server that began the present phase may have a clock that is ahead of this one's.
                var from = Math.Max(clock.Now, present.FromTime + 1);
                change.AddPhase(lesson, Taught(lesson, plan, step, from));
            }
        });

    /// <summary>Ends the lesson and frees its devices for the next class.</summary>
    public void End(long classId) => EndIf(classId, _ => true);

    public void EndForgotten()
    {
        foreach (var lesson in school.State.Lessons.Where(IsForgotten))
        {
            // Asked again, as another server may have ended it and started the next.
            EndIf(lesson.ClassId, IsForgotten);
        }
    }

    public void AddNote(long classId, string author, string? text)
    {
        var lesson = school.State.LessonOf(classId);
        Unless(lesson is not null, "Start the lesson before adding a note.");
        var note = Note(text, "the note");
        Unless(note.Length > 0, "Write the note first.");
        school.Store.Lessons.AddNote(
            new LessonNote
            {
                LessonId = lesson.Id,
                Time = clock.Now,
                Author = author,
                Note = note,
            }
        );
    }

    public void SavePlan(long classId, IReadOnlyList<Phase> plan)
    {
        Unless(plan.Count is > 0 and <= 50, "A plan has from 1 to 50 steps.");
        Unless(
            plan.All(phase => phase.Minutes is >= 1 and <= 240 && Enum.IsDefined(phase.Kind)),
            "A step lasts from 1 to 240 minutes."
        );
        var steps = plan.Select(phase => phase with { Name = Required(phase.Name, "the step's name") }).ToList();
        school.ChangeRoster((_, change) => change.ReplacePlan(classId, steps));
    }

    /// <summary>A lesson's phases in order, each with the time that it lasted.</summary>
    public List<(LessonPhase Phase, TimeRange Range)> PhasesOf(Lesson lesson)
    {
        var phases = school.Store.Lessons.PhasesOf(lesson.Id);
        var ends = phases.Skip(1).Select(next => next.FromTime).Append(Math.Min(lesson.ToTime, clock.Now));
        return [.. phases.Zip(ends, (phase, end) => (phase, new TimeRange(phase.FromTime, end)))];
    }

    private static bool IsInLesson(SchoolState state, string device) =>
        state.AssignmentOf(device) is { } holder && state.LessonOf(holder.ClassId) is not null;

    private bool IsForgotten(Lesson lesson) => clock.Now - lesson.FromTime > LongestLesson;

    private void EndIf(long classId, Func<Lesson, bool> shouldEnd) => school.ChangeClass(classId, (state, change) =>
        {
            if (state.LessonOf(classId) is not { } lesson || !shouldEnd(lesson))
            {
                return;
            }

            var end = Math.Min(clock.Now, lesson.FromTime + LongestLesson);
            change.End(lesson, end);
            foreach (var assignment in state.StateOf(classId).Assignments)
            {
                change.End(assignment, Math.Max(end, assignment.FromTime));
            }
        });

    /// <summary>Gives the last lesson's devices out again: either those in use elsewhere, or the rest.</summary>
    private void GiveBack(long classId, bool fromRunningLessons, long now, SchoolState state, ClassChange change)
    {
        foreach (var last in LastDevices(state, classId))
        {
            var holder = state.AssignmentOf(last.Device);
            if (holder is not null)
            {
                change.DependOn(holder.ClassId);
            }

            if (IsInLesson(state, last.Device) != fromRunningLessons)
            {
                continue;
            }

            if (holder is not null)
            {
                change.End(holder, now);
            }

            change.Add(last with { Id = SchoolRow.NextId(), FromTime = now, ToTime = UnixTime.End });
        }
    }

    /// <summary>What the students had when the last lesson ended, unless given out or replaced since.</summary>
    private IEnumerable<Assignment> LastDevices(SchoolState state, long classId)
    {
        if (school.Store.Lessons.LastEnded(classId) is not { } lesson)
        {
            yield break;
        }

        // A device that changed hands in the lesson's last instant goes to whoever got it.
        var atTheEnd = school.Store.Assignments.EndingAt(classId, lesson.ToTime);
        foreach (var last in atTheEnd.GroupBy(assignment => assignment.Device, (_, wearers) => wearers.Last()))
        {
            var isGivenOut = state.AssignmentOf(last.Device)?.ClassId == classId;
            var isReplaced = state
                .AssignmentsOf(last.StudentId)
                .Any(own => live.Of(own.Device).Replaces(live.Of(last.Device)));
            if (state.IsIn(classId, last.StudentId) && !isGivenOut && !isReplaced)
            {
                yield return last;
            }
        }
    }
}
