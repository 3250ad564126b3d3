using Saito.Classroom.Alerts.Rules;
using Saito.Storage;

namespace Saito.Classroom.Alerts.Board;

/// <summary>What one server knows of alerts. It is plain data, which <see cref="AlertBoard"/> guards.</summary>
internal sealed class BoardState
{
    // Time for a device to connect again after a restart, and for the rules to see what they saw before.
    private const long InheritedWait = 2 * UnixTime.Minute;

    // After a longer time with no server watching, the same cause is a new episode that needs its own answer.
    private const long LongestGap = 10 * UnixTime.Minute;

    /// <summary>The alerts that are shown or not yet saved, by id.</summary>
    public Dictionary<long, BoardAlert> Alerts { get; private init; } = [];

    /// <summary>The id of the alert for each episode that this server's rules have open.</summary>
    public Dictionary<Guid, long> Episodes { get; private init; } = [];

    /// <summary>
    /// When each open alert was taken over from a server that stopped. It stays here until the rules see its cause
    /// again, or have had the time to.
    /// </summary>
    public Dictionary<long, long> Inherited { get; private init; } = [];

    public BoardState Copy() =>
        new()
        {
            Alerts = new(Alerts),
            Episodes = new(Episodes),
            Inherited = new(Inherited),
        };

    public void Put(BoardAlert alert) => Alerts[alert.Id] = alert;

    public void Remove(long id)
    {
        Alerts.Remove(id);
        Inherited.Remove(id);
    }

    public BoardAlert? AlertOf(Guid episode) =>
        Episodes.TryGetValue(episode, out var id) ? Alerts.GetValueOrDefault(id) : null;

    /// <summary>Takes over an alert that a server left open. It ends here only if waiting is pointless.</summary>
    public void Inherit(BoardAlert alert, long now)
    {
        var lastSeen = Math.Max(alert.ConfirmedAt, alert.FromTime);
        if (now - lastSeen > LongestGap)
        {
            Put(alert with { ToTime = lastSeen });
        }
        else if (alert.Severity == Severity.Technical || alert.Kind == AlertKind.CannotWatch)
        {
            // These must not stay on a screen that is live again. They come back by themselves if they still hold.
            Put(alert with { ToTime = now });
        }
        else
        {
            Put(alert);
            Inherited[alert.Id] = now;
        }
    }

    /// <summary>Ends the inherited alerts whose cause has not come back, and confirms those that go on.</summary>
    public void PassTime(long self, long now)
    {
        foreach (var (id, inheritedAt) in Inherited)
        {
            var alert = Alerts[id];
            var hasWaited = Math.Abs(now - inheritedAt) >= InheritedWait;
            if (hasWaited && !alert.HasEnded && alert.ServerId == self)
            {
                Put(alert with { ToTime = inheritedAt });
            }

            if (hasWaited || alert.HasEnded)
            {
                Inherited.Remove(id);
            }
        }

        foreach (var alert in Episodes.Keys.Select(AlertOf).OfType<BoardAlert>())
        {
            if (alert.ServerId == self && now - alert.ConfirmedAt >= UnixTime.Minute)
            {
                Put(alert with { ConfirmedAt = now });
            }
        }
    }

    /// <summary>Removes an alert, and has its episode go on as another.</summary>
    public void Replace(long id, long keptId)
    {
        Remove(id);
        foreach (var episode in Episodes.Where(pair => pair.Value == id).Select(pair => pair.Key).ToList())
        {
            Episodes[episode] = keptId;
        }
    }
}
