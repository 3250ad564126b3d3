using System.Text.Json;
using Saito.Classroom.Alerts.Rules;
using Saito.Classroom.District;
using Saito.Classroom.Live;
using Saito.Pipeline.Devices;
using Saito.Storage.School;

namespace Saito.Classroom.Alerts.Monitoring;

/// <summary>Tells the rules who has each device, and in what phase of a lesson.</summary>
public sealed class Wearers(
    School school,
    SchoolClock clock,
    DeviceDirectory directory,
    LiveReadings live,
    LiveRules rules,
    Peers peers
)
{
    private const int MostNamesInAlert = 3;

    private readonly Lock _gate = new();
    private readonly Dictionary<string, (long Student, Wearer Wearer)> _sentToRules = [];
    private SchoolState? _state;

    public static AlertLimits LimitsOf(Person student) =>
        student.Limits is null ? AlertLimits.None : JsonSerializer.Deserialize<AlertLimits>(student.Limits)!;

    /// <summary>A student at a time, with one of their devices, in a lesson and phase if there was one.</summary>
    public Wearer Of(
        Person student,
        string device,
        IEnumerable<string> allDevices,
        long time,
        Lesson? lesson,
        PhaseKind? phase
    )
    {
        var age = student.AgeOn(clock.DayOf(time));
        var place = live.Of(device).Role switch
        {
            DeviceRole.Seat => Place.Seat,
            DeviceRole.Mat => Place.Mat,
            _ => Place.None,
        };
        return new Wearer(age, LimitsOf(student), lesson?.FromTime, phase ?? PhaseKind.Other, place)
        {
            Expected = ExpectedOf(device, allDevices),
            UnknownNames = UnknownNamesOf(device),
        };
    }

    /// <summary>Brings the rules up to date for every device.</summary>
    public void SyncRules()
    {
        lock (_gate)
        {
            var state = school.State;
            ForgetErased(state);
            peers.OwnLessons = LessonsReceivedHere(state);
            var assignedDevices = state.Assignments.Select(assignment => assignment.Device);
            foreach (var device in assignedDevices.Union(_sentToRules.Keys).ToList())
            {
                Sync(state, device);
            }
        }
    }

    /// <summary>Does so for one class's devices, which is quick enough for a teacher's tap to wait for.</summary>
    public void SyncDevices(IEnumerable<string> devices)
    {
        lock (_gate)
        {
            var state = school.State;
            foreach (var device in devices)
            {
                Sync(state, device);
            }
        }
    }

    private void Sync(SchoolState state, string name)
    {
        if (directory.Find(name) is not { } device)
        {
            return;
        }

        if (state.AssignmentOf(name) is not { } assignment)
        {
            if (_sentToRules.Remove(name))
            {
                rules.SetWearer(device, null, Wearer.Unassigned);
            }

            return;
        }

        var wearer = WearerNow(state, assignment);
        if ((assignment.StudentId, wearer) != _sentToRules.GetValueOrDefault(name))
        {
            rules.SetWearer(device, $"{assignment.StudentId}", wearer);
            _sentToRules[name] = (assignment.StudentId, wearer);
        }
    }

    private Wearer WearerNow(SchoolState state, Assignment assignment)
    {
        // Silence here means nothing while the lesson's readings go to another server. If that one goes, nobody
        // watches, and staff must hear of it.
        var lesson = state.LessonOf(assignment.ClassId);
        if (lesson is not null && !peers.OwnLessons.Contains(lesson.Id) && peers.Watch(lesson.Id))
        {
            lesson = null;
        }

        var student = state.People[assignment.StudentId];
        var allDevices = state.AssignmentsOf(student.Id).Select(own => own.Device);
        return Of(student, assignment.Device, allDevices, clock.Now, lesson, state.PhaseOf(assignment.ClassId)?.Kind);
    }

    /// <summary>The running lessons of which this server has had readings.</summary>
    private HashSet<long> LessonsReceivedHere(SchoolState state)
    {
        var lessons = state.Lessons.Select(lesson => lesson.Id).Where(peers.OwnLessons.Contains).ToHashSet();
        foreach (var assignment in state.Assignments)
        {
            if (live.Of(assignment.Device).ReadingsPerSecond > 0 && state.LessonOf(assignment.ClassId) is { } lesson)
            {
                lessons.Add(lesson.Id);
            }
        }

        return lessons;
    }

    /// <summary>What a device has sent before. A band owes a heart rate too, unless another device gives it.</summary>
    private VitalSigns ExpectedOf(string device, IEnumerable<string> allDevices)
    {
        var expected = VitalSigns.None;
        foreach (var vital in VitalChannel.All.Where(vital => HasSent(device, vital.Channel)))
        {
            expected |= vital.Sign;
        }

        if (live.Of(device).Role == DeviceRole.Band && !allDevices.Any(other => HasSent(other, "hr")))
        {
            expected |= VitalSigns.HeartRate;
        }

        return expected;
    }

    private string? UnknownNamesOf(string device)
    {
        if (HasSent(device, "hr") || !live.Of(device).MaySendVitals)
        {
            return null;
        }

        var unknown = live.Of(device).Channels.Keys.Where(channel => Sensor.Of(channel) is null);
        var quoted = unknown.Order(StringComparer.Ordinal).Select(channel => $"\"{channel}\"").ToList();
        var names = string.Join(", ", quoted.Take(MostNamesInAlert));
        if (quoted.Count > MostNamesInAlert)
        {
            return $"{names} and more";
        }

        return quoted.Count == 0 ? null : names;
    }

    private bool HasSent(string device, string channel) => live.Of(device).Channels.ContainsKey(channel);

    /// <summary>Once a person is gone, nothing says which values were theirs, so only present wearers' stay.</summary>
    private void ForgetErased(SchoolState state)
    {
        if (_state?.Roster != state.Roster && _state?.People.Keys.All(state.People.ContainsKey) == false)
        {
            foreach (var (name, device) in live.Devices)
            {
                device.ForgetBefore(state.AssignmentOf(name)?.FromTime ?? long.MaxValue);
            }
        }

        _state = state;
    }
}
