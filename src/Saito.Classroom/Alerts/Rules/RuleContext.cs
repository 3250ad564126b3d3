using Saito.Storage;

namespace Saito.Classroom.Alerts.Rules;

/// <summary>What the rules of one device share: who wears it, what time it is, and where alerts go.</summary>
internal sealed class RuleContext(string device, Action<AlertChange, Alert> report)
{
    private static readonly Thresholds Defaults = new(Wearer.Unassigned);

    private readonly List<Episode> _episodes = [];

    public string Device => device;

    public Action<AlertChange, Alert> Report => report;

    public string? WearerId { get; private set; }

    public Wearer Wearer { get; private set; } = Wearer.Unassigned;

    public Thresholds Limits { get; private set; } = Defaults;

    /// <summary>When the readings in hand were received.</summary>
    public long Now { get; set; }

    /// <summary>An older reading is backlog: the rules follow it, but it raises nothing.</summary>
    public bool IsFresh(long time) => Now - time <= UnixTime.Minute;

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
    }
}
