using Saito.Classroom.Live;
using Saito.Storage;
using Saito.Storage.School;
using static Saito.Classroom.SchoolException;

namespace Saito.Classroom.Lessons;

/// <summary>Starts, steps through and ends lessons. Asking twice, from two tablets or by a double tap, does it once.</summary>
public sealed class LessonEdits(School school, SchoolClock clock, LiveReadings live)
{
    /// <summary>A lesson that nobody ends stops by itself, so that the next wearers' readings are not filed under it.</summary>
    public const long LongestLesson = 4 * 60 * UnixTime.Minute;

    /// <summary>Starts the first phase, and gives each student the devices that they had at the end of the last lesson.</summary>
    public void Start(long classId) =>
        school.Change(
            (state, changes) =>
            {
                if (state.LessonOf(classId) is not null)
                {
                    return;
                }

                var lesson = new Lesson { ClassId = classId, FromTime = clock.Now };
                changes.Add(lesson, Taught(lesson, state.PlanOf(classId), 0, lesson.FromTime));
                Hand(Kit(state, classId).Where(old => !IsInLesson(state, old.Device)), state, changes, lesson.FromTime);
            }
        );

    /// <summary>The devices from the end of the last lesson that another class's lesson still has, as when nobody ended it.</summary>
    public List<string> HeldElsewhere(long classId) =>
        [.. Kit(school.State, classId).Select(old => old.Device).Where(device => IsInLesson(school.State, device))];

    public void TakeOver(long classId) =>
        school.Change(
            (state, changes) =>
                Hand(Kit(state, classId).Where(old => IsInLesson(state, old.Device)), state, changes, clock.Now)
        );

    public void GoTo(long classId, int step) =>
        school.Change(
            (state, changes) =>
            {
                var lesson = state.LessonOf(classId)
                    ?? throw new SchoolException("The lesson has ended. Start a new one.");
                Unless(step >= 0 && step < state.PlanOf(classId).Count, "The plan has no such step.");
                changes.Add(
                    state.PhaseOf(classId)!.Step == step ? [] : [Taught(lesson, state.PlanOf(classId), step, clock.Now)]
                );
            }
        );

    /// <summary>Ends the lesson and frees its devices for the next class.</summary>
    public void End(long classId) =>
        school.Change(
            (state, changes) =>
            {
                if (state.LessonOf(classId) is { } lesson)
                {
                    var end = Math.Min(clock.Now, lesson.FromTime + LongestLesson);
                    changes.Save(lesson with { ToTime = end });
                    changes.Save(
                        state
                            .Assignments.Where(assignment => assignment.ClassId == classId)
                            .Select(assignment => assignment with { ToTime = Math.Max(end, assignment.FromTime) })
                    );
                }
            }
        );

    public void EndForgotten() =>
        school
            .State.Lessons.Where(lesson => clock.Now - lesson.FromTime > LongestLesson)
            .ToList()
            .ForEach(lesson => End(lesson.ClassId));

    public void AddNote(long classId, string author, string? text)
    {
        var lesson = school.State.LessonOf(classId)
            ?? throw new SchoolException("Start the lesson before adding a note.");
        var note = Note(text, "the note");
        Unless(note.Length > 0, "Write the note first.");
        school.Tables.Write(
            new Changes().Add(
                new LessonNote
                {
                    LessonId = lesson.Id,
                    Time = clock.Now,
                    Author = author,
                    Note = note,
                }
            )
        );
    }

    public void SavePlan(long classId, IReadOnlyList<Phase> plan) =>
        school.Change(
            (state, changes) =>
            {
                Unless(plan.Count is > 0 and <= 50, "A plan has from 1 to 50 steps.");
                Unless(
                    plan.All(phase => phase.Minutes is >= 1 and <= 240 && Enum.IsDefined(phase.Kind)),
                    "A step lasts from 1 to 240 minutes."
                );
                changes
                    .Delete(state.OwnPlans[classId])
                    .Add(
                        plan.Select(phase =>
                            phase with
                            {
                                Id = SchoolRow.NextId(),
                                ClassId = classId,
                                Name = Required(phase.Name, "the step's name"),
                            }
                        )
                    );
            }
        );

    /// <summary>A lesson's phases in order, each with the time that it lasted.</summary>
    public List<(LessonPhase Phase, TimeRange Range)> PhasesOf(Lesson lesson)
    {
        var phases = school
            .Tables.Where<LessonPhase>(nameof(LessonPhase.LessonId), lesson.Id)
            .OrderBy(phase => phase.FromTime)
            .ToList();
        return
        [
            .. phases.Select(
                (phase, index) =>
                    (
                        phase,
                        new TimeRange(
                            phase.FromTime,
                            phases.ElementAtOrDefault(index + 1)?.FromTime ?? Math.Min(lesson.ToTime, clock.Now)
                        )
                    )
            ),
        ];
    }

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

    private static bool IsInLesson(SchoolState state, string device) =>
        state.AssignmentOf(device) is { } holder && state.LessonOf(holder.ClassId) is not null;

    private static void Hand(IEnumerable<Assignment> kit, SchoolState state, Changes changes, long now)
    {
        foreach (var old in kit)
        {
            changes
                .Save(state.AssignmentOf(old.Device) is { } holder ? [holder with { ToTime = now }] : [])
                .Add(
                    new Assignment
                    {
                        Device = old.Device,
                        StudentId = old.StudentId,
                        ClassId = old.ClassId,
                        FromTime = now,
                    }
                );
        }
    }

    /// <summary>What the students had at the end of the last lesson, but for what the class has handed out or replaced since.</summary>
    private IEnumerable<Assignment> Kit(SchoolState state, long classId) =>
        from last in school
            .Tables.Where<Lesson>(nameof(Lesson.ClassId), classId, limit: 2)
            .Where(lesson => !lesson.IsOpen)
            .Take(1)
        from old in school.Tables.Where<Assignment>(nameof(Assignment.ToTime), last.ToTime)
        where
            old.ClassId == classId
            && state.IsIn(classId, old.StudentId)
            && state.AssignmentOf(old.Device)?.ClassId != classId
        where !state.AssignmentsOf(old.StudentId).Any(own => live.Of(own.Device).Replaces(live.Of(old.Device)))
        select old;
}
