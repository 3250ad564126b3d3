using Saito.Classroom.Alerts.Rules.Movement;
using Saito.Storage;

namespace Saito.Classroom.Alerts.Rules;

/// <summary>What the rules of one device share: who wears it, what time it is, and where alerts go.</summary>
internal sealed class RuleContext(string device, Action<AlertChange, Alert> report, InheritedEpisodes? inherited)
{
    private static readonly Thresholds Defaults = new(Wearer.Unassigned);

    private readonly List<Episode> _episodes = [];

    // One for each kind of sensor, as a band can send its pulse live while its stored movement drains.
    private readonly BacklogDetector[] _backlogs = new BacklogDetector[Enum.GetValues<SensorKind>().Length];

    private StudentMovement? _ownMovement;

    public string Device => device;

    public Action<AlertChange, Alert> Report => report;

    public string? WearerId { get; private set; }

    public Wearer Wearer { get; private set; } = Wearer.Unassigned;

    public Thresholds Limits { get; private set; } = Defaults;

    public StudentMovement Movement => Wearer.Movement ?? (_ownMovement ??= new StudentMovement());

    /// <summary>When the readings in hand were received.</summary>
    public long Now { get; set; }

    /// <summary>The rules follow an older reading, but it raises nothing.</summary>
    public bool IsFresh(long time) => Now - time <= UnixTime.Minute;

    public bool HasInherited(AlertKind kind) => inherited is not null && inherited.Contains(device, kind, WearerId);

    public void RecordLag(Sensor sensor, long time) => _backlogs[(int)sensor.Kind].Add(time, Now);

    public bool IsInBacklog(string channel) =>
        Sensor.Of(channel) is { } sensor && _backlogs[(int)sensor.Kind].IsCatchingUp;

    /// <summary>Raises what was found in a backlog that has now ended, if it was still going on.</summary>
    public void RaiseHeldBackAlerts()
    {
        foreach (ref var backlog in _backlogs.AsSpan())
        {
            backlog.Tick(Now);
        }

        foreach (var episode in _episodes)
        {
            episode.RaiseHeldBack();
        }
    }

    public void ForgetBacklogs() => Array.Clear(_backlogs);

    public Episode NewEpisode(AlertKind kind)
    {
        var episode = new Episode(this, kind);
        _episodes.Add(episode);
        return episode;
    }

    public void SetWearer(string? wearerId, Wearer wearer)
    {
        WearerId = wearerId;
        Wearer = wearer;
        Limits = new Thresholds(wearer);
    }

    public void EndEpisodes()
    {
        foreach (var episode in _episodes)
        {
            episode.End(Now);
        }

        _episodes.Clear();
        _ownMovement = null;
    }
}
