using Saito.Classroom.Alerts.Learning;
using Saito.Classroom.Alerts.Rules;
using Saito.Classroom.Alerts.Rules.Movement;
using Saito.Classroom.Lessons;
using Saito.Pipeline.Queries;
using Saito.Storage;
using Saito.Storage.School;

namespace Saito.Classroom.Alerts.Monitoring;

/// <summary>
/// Plays the past through the rules, telling them at each moment what <see cref="Wearers"/> told them live: who had
/// each device, and in what phase of which lesson. Its calls block.
/// </summary>
public sealed class WearerHistory(
    School school,
    SchoolClock clock,
    Wearers wearers,
    AssignmentEdits assignments,
    LessonEdits lessons,
    ReadingQuery query
)
{
    /// <summary>How much is played before a lesson, so that the rules know the baselines that they knew live.</summary>
    private const long WarmUp = 10 * UnixTime.Minute;

    /// <summary>What the live rules would have raised for a student in a lesson, with these limits.</summary>
    public List<Alert> AlertsOfLesson(Person student, Lesson lesson, AlertLimits limits, CancellationToken cancel)
    {
        var range = lesson.Range with { From = lesson.FromTime - WarmUp };
        var spans = assignments.OfStudent(student.Id, range);
        var sources = spans.Select(span => (span.Device, span.Range.Within(range)));
        var changes = ChangesOf(student, spans, range)
            .Select(change => change with { Wearer = change.Wearer with { Limits = limits } });
        var alerts = AlertPreview.Run(query, sources, changes, Math.Min(range.To, clock.Now), cancel);
        return [.. alerts.Where(alert => alert.End is null || alert.End > lesson.FromTime)];
    }

    /// <summary>What the live rules raise for a device, with the defaults where nobody had it.</summary>
    public List<Alert> AlertsOfDevice(string device, TimeRange range, CancellationToken cancel)
    {
        List<(string Device, TimeRange Range)> sources = [(device, range)];
        var changes = new List<WearerChange>();
        foreach (
            var span in assignments.During(range).Where(span => span.Device == device).OrderBy(span => span.FromTime)
        )
        {
            // The student's other devices are played too, as one can bear out what another shows.
            var worn = span.Range.Within(range);
            var spans = assignments.OfStudent(span.StudentId, worn);
            var others = spans.Where(other => other.Device != device);
            sources.AddRange(others.Select(other => (other.Device, other.Range.Within(worn))));
            changes.AddRange(ChangesOf(school.State.People[span.StudentId], spans, worn));
        }

        var alerts = AlertPreview.Run(query, sources, changes, Math.Min(range.To - 1, clock.Now), cancel);
        return [.. alerts.Where(alert => alert.Device == device)];
    }

    /// <summary>The wearer of each of a student's devices, at every moment in a range when it could change.</summary>
    private IEnumerable<WearerChange> ChangesOf(Person student, List<Assignment> spans, TimeRange range)
    {
        var phases = PhasesOf(student, range);
        var moments = spans
            .Select(span => span.Range)
            .Concat(phases.Select(phase => phase.Range))
            .Select(part => part.Within(range))
            .Where(part => !part.IsEmpty)
            .SelectMany(part => new[] { part.From, part.To })
            .Distinct()
            .Order();

        // Its own, so that the past shows on no tile and teaches nothing.
        var movement = new StudentMovement { Usual = MovementLearning.UsualOf(school.Store, student.Id) };
        List<string> devicesBefore = [];
        foreach (var time in moments)
        {
            var held = spans.FindAll(span => span.FromTime <= time && time < Math.Min(span.ToTime, range.To));
            var devices = held.ConvertAll(span => span.Device);
            foreach (var device in devicesBefore.Except(devices))
            {
                yield return new WearerChange(time, device, null, Wearer.Unassigned);
            }

            foreach (var span in held)
            {
                var phase = phases.Find(phase => phase.Lesson.ClassId == span.ClassId && phase.Covers(time));
                var wearer = wearers.Of(student, span.Device, devices, time, phase?.Lesson, phase?.Kind);
                yield return new WearerChange(time, span.Device, $"{student.Id}", wearer with { Movement = movement });
            }

            devicesBefore = devices;
        }
    }

    private List<TaughtPhase> PhasesOf(Person student, TimeRange range)
    {
        var phases = new List<TaughtPhase>();
        foreach (var lesson in assignments.LessonsOf(student.Id).Where(lesson => !lesson.Range.Within(range).IsEmpty))
        {
            foreach (var (phase, lasted) in lessons.PhasesOf(lesson))
            {
                phases.Add(new TaughtPhase(lesson, phase.Kind, lasted));
            }

            // The last phase of a running lesson has not ended, though it has lasted only until now.
            if (lesson.IsOpen && phases.Count > 0 && phases[^1].Lesson == lesson)
            {
                phases[^1] = phases[^1] with { Range = phases[^1].Range with { To = UnixTime.End } };
            }
        }

        return phases;
    }

    private sealed record TaughtPhase(Lesson Lesson, PhaseKind Kind, TimeRange Range)
    {
        public bool Covers(long time) => Range.From <= time && time < Range.To;
    }
}
