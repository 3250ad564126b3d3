namespace Saito.Classroom.Alerts.Rules;

/// <summary>
/// The urgent episodes that a stopped server left open. The readings that led up to them are gone, and without those
/// a heart that has stopped looks like a band that was taken off. Any thread may call any member.
/// </summary>
internal sealed class InheritedEpisodes
{
    private volatile (string Device, AlertKind Kind, string WearerId)[] _episodes = [];

    public void Set(IEnumerable<(string Device, AlertKind Kind, string WearerId)> episodes) =>
        _episodes = [.. episodes];

    /// <summary>A wearer of null matches anyone, as the rules know no wearers without the database.</summary>
    public bool Contains(string device, AlertKind kind, string? wearerId)
    {
        foreach (var episode in _episodes)
        {
            var isSameWearer = wearerId is null || wearerId == episode.WearerId;
            if (episode.Kind == kind && episode.Device == device && isSameWearer)
            {
                return true;
            }
        }

        return false;
    }
}
