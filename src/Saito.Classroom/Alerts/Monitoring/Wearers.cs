using System.Text.Json;
using Saito.Classroom.Alerts.Rules;
using Saito.Classroom.District;
using Saito.Classroom.Lessons;
using Saito.Classroom.Live;
using Saito.Pipeline.Devices;
using Saito.Storage;
using Saito.Storage.School;

namespace Saito.Classroom.Alerts.Monitoring;

/// <summary>Tells the rules who has each device, and in what phase of a lesson.</summary>
public sealed class Wearers(
    School school,
    SchoolClock clock,
    DeviceDirectory directory,
    LiveReadings live,
    LiveRules rules,
    AssignmentEdits assignments,
    Peers peers
)
{
    private readonly Lock _gate = new();
    private Dictionary<string, (long Student, Wearer Wearer)> _told = [];
    private SchoolState? _state;

    public static AlertLimits LimitsOf(Person student) =>
        student.Limits is null ? AlertLimits.None : JsonSerializer.Deserialize<AlertLimits>(student.Limits)!;

    /// <summary>A student at a time, with a device, in a lesson and phase if there was one.</summary>
    public Wearer Of(Person student, string device, long time, Lesson? lesson, PhaseKind? phase) =>
        new(
            student.BornDay is { } born ? (int)((clock.DayOf(time).DayNumber - born) / 365.25) : null,
            LimitsOf(student),
            lesson?.FromTime,
            phase ?? PhaseKind.Other,
            live.Of(device).Role switch
            {
                DeviceRole.Seat => Place.Seat,
                DeviceRole.Mat => Place.Mat,
                _ => Place.None,
            }
        );

    /// <summary>A range cut up by who had a device, with the defaults where nobody did. It blocks.</summary>
    public IEnumerable<(TimeRange Range, Wearer Wearer)> During(string device, TimeRange range)
    {
        foreach (
            var span in assignments.During(range).Where(span => span.Device == device).OrderBy(span => span.FromTime)
        )
        {
            yield return (range with { To = span.FromTime }, Wearer.Unassigned);
            yield return (
                span.Range.Within(range),
                Of(school.State.People[span.StudentId], device, span.FromTime, null, null)
            );
            range = range with { From = span.ToTime };
        }

        yield return (range, Wearer.Unassigned);
    }

    public void SyncRules()
    {
        lock (_gate)
        {
            var (state, now) = (school.State, clock.Now);
            ForgetErased(state);
            peers.OwnLessons = state
                .Assignments.Where(assignment => live.Of(assignment.Device).ReadingsPerSecond > 0)
                .Select(assignment => state.LessonOf(assignment.ClassId))
                .Concat(state.Lessons.Where(lesson => peers.OwnLessons.Contains(lesson.Id)))
                .OfType<Lesson>()
                .Select(lesson => lesson.Id)
                .ToHashSet();

            // Silence here means nothing if the lesson's readings go to another server. If that one goes, nobody watches, and staff must hear of it.
            Lesson? LessonOf(long classId) =>
                state.LessonOf(classId) is { } lesson
                && (peers.OwnLessons.Contains(lesson.Id) || !peers.Watch(lesson.Id))
                    ? lesson
                    : null;
            var current = state
                .Assignments.Where(assignment => directory.Find(assignment.Device) is not null)
                .ToDictionary(
                    assignment => assignment.Device,
                    assignment =>
                        (
                            Student: assignment.StudentId,
                            Wearer: Of(
                                state.People[assignment.StudentId],
                                assignment.Device,
                                now,
                                LessonOf(assignment.ClassId),
                                state.PhaseOf(assignment.ClassId)?.Kind
                            )
                        )
                );
            foreach (
                var (device, (student, wearer)) in current.Where(one => one.Value != _told.GetValueOrDefault(one.Key))
            )
            {
                rules.SetWearer(directory.Find(device)!, $"{student}", wearer);
            }

            foreach (var device in _told.Keys.Except(current.Keys))
            {
                rules.SetWearer(directory.Find(device)!, null, Wearer.Unassigned);
            }

            _told = current;
        }
    }

    /// <summary>Once a person is gone, nothing says which values were theirs, so only those of the present wearers stay.</summary>
    private void ForgetErased(SchoolState state)
    {
        if (_state != state && _state?.People.Keys.All(state.People.ContainsKey) == false)
        {
            foreach (var (name, device) in live.Devices)
            {
                device.ForgetBefore(state.AssignmentOf(name)?.FromTime ?? long.MaxValue);
            }
        }

        _state = state;
    }
}
