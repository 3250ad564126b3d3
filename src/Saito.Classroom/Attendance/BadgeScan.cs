using Saito.Pipeline.Payloads;
using Saito.Pipeline.Queries;
using Saito.Storage;

namespace Saito.Classroom.Attendance;

/// <summary>A stored reading in which a reader sent the id of a badge.</summary>
public sealed record BadgeScan(long Time, string Reader, double Id)
{
    /// <summary>From every reader, oldest first. It blocks.</summary>
    internal static List<BadgeScan> Read(ReadingQuery query, TimeRange range)
    {
        var scans = new List<BadgeScan>();
        foreach (var page in query.Readings(new ReadingFilter(null, Badge.Channel, range)))
        {
            foreach (var sample in page.Samples.Span)
            {
                scans.Add(new BadgeScan(sample.Time, page.Series.Device, sample.Value));
            }
        }

        // Every server has to take the same scan as the first.
        return [.. scans.OrderBy(scan => (scan.Time, scan.Reader, scan.Id))];
    }
}
