using Saito.Classroom.Alerts.Board;
using Saito.Classroom.Alerts.Monitoring;
using Saito.Classroom.Alerts.Rules;
using Saito.Classroom.Lessons;
using Saito.Classroom.Sway;
using Saito.Pipeline.Devices;
using Saito.Pipeline.Writing;
using Saito.Storage;
using Saito.Storage.Database;

namespace Saito.Classroom.Alerts.Coverage;

/// <summary>
/// After a time in which Saito could not watch, runs the rules over the readings that devices had kept, and puts the
/// episodes that came and went on the board as missed. One thread calls it, and it blocks.
/// </summary>
public sealed class MissedEpisodes(
    Store store,
    ReadingWriter writer,
    DeviceDirectory directory,
    AssignmentEdits assignments,
    WearerHistory history,
    AlertBoard board,
    AlertStore alerts,
    SchoolClock clock
)
{
    // Devices hand in their readings when they have connected again, so each gap is searched at growing intervals.
    private const long FirstInterval = 2 * UnixTime.Second;
    private const long SearchedFor = 120 * UnixTime.Minute;

    // The rules need the readings before a gap to begin with, and those after it to see an episode end.
    private const long Margin = 5 * UnixTime.Minute;

    // A device falls silent a little before the journal's trouble is noticed.
    private const long NoticeTime = 10 * UnixTime.Second;

    private const int MaxUnassignedDevices = 500;
    private static readonly TimeSpan CatchUpTime = TimeSpan.FromSeconds(5);

    // By the id of a "cannot watch" alert.
    private Dictionary<long, (long SearchedAt, long Interval)> _searches = [];

    public void Search(CancellationToken stop)
    {
        var now = clock.Now;
        var gaps = store.Alerts.EndedWithoutStudent(nameof(AlertKind.CannotWatch), after: now - SearchedFor);
        _searches = gaps.ToDictionary(gap => gap.Id, gap => _searches.GetValueOrDefault(gap.Id));
        foreach (var gap in gaps)
        {
            var last = _searches[gap.Id];
            if (
                now - last.SearchedAt >= last.Interval
                && writer.CatchUpAsync(CatchUpTime, stop).GetAwaiter().GetResult()
            )
            {
                SearchGap(new TimeRange(gap.Since - NoticeTime, gap.ToTime), stop);
                _searches[gap.Id] = (now, Math.Max(FirstInterval, last.Interval * 3 / 2));
            }
        }
    }

    private void SearchGap(TimeRange gap, CancellationToken stop)
    {
        var played = new TimeRange(gap.From - Margin, Math.Min(gap.To + Margin, clock.Now));
        var spans = assignments.During(played).ToLookup(span => span.Device);
        var known = alerts
            .During(played with { To = UnixTime.End })
            .Concat(board.Shown)
            .ToLookup(alert => alert.Device);
        var heardSince = directory.All.Where(device => device.LastSeen >= gap.From).Select(device => device.Name);
        var devices = spans.Count > 0 ? heardSince.Where(spans.Contains) : heardSince.Take(MaxUnassignedDevices);
        foreach (var device in devices)
        {
            foreach (var episode in Play(device, played, stop))
            {
                var isInGap = episode.Start < gap.To && episode.End > gap.From;
                if (isInGap && !known[device].Any(alert => Covers(alert, episode)))
                {
                    var span = spans[device].FirstOrDefault(span => span.Range.Contains(episode.Start));
                    board.AddMissed(episode with { WearerId = $"{span?.StudentId}" });
                }
            }
        }
    }

    /// <summary>The health episodes that are over. The live rules raise those that go on.</summary>
    private List<Alert> Play(string device, TimeRange range, CancellationToken stop)
    {
        try
        {
            return
            [
                .. history
                    .AlertsOfDevice(device, range, stop)
                    .Where(episode => episode.Severity != Severity.Technical && episode.End is not null),
            ];
        }
        catch (RangeTooLongException)
        {
            // No wearable sends this much. The other devices must still be searched.
            return [];
        }
    }

    private static bool Covers(BoardAlert alert, Alert episode) =>
        alert.Kind == episode.Kind
        && alert.Severity >= episode.Severity
        && alert.Since <= episode.End
        && episode.Since <= alert.ToTime;
}
