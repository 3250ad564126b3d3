namespace Saito.Classroom.Alerts.Board;

/// <summary>What one server knows of alerts. It is plain data, which <see cref="AlertBoard"/> guards.</summary>
internal sealed class BoardState
{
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
