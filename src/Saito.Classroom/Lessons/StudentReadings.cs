using Saito.Pipeline.Queries;
using Saito.Storage;

namespace Saito.Classroom.Lessons;

/// <summary>A student's readings: each device's, for as long as the student had it. Enumerating blocks.</summary>
public sealed class StudentReadings(AssignmentEdits assignments, ReadingQuery query)
{
    /// <summary>What to ask of each device, oldest first.</summary>
    public IEnumerable<ReadingFilter> Filters(long studentId, TimeRange range, string? channel = null) =>
        assignments
            .OfStudent(studentId, range)
            .AsEnumerable()
            .Reverse()
            .Select(assignment => new ReadingFilter(assignment.Device, channel, assignment.Range.Within(range)));

    /// <summary>Of some channels, or of all if none is given.</summary>
    public IEnumerable<Page<double>> Readings(long studentId, TimeRange range, IReadOnlyList<string> channels)
    {
        foreach (var filter in Filters(studentId, range))
        {
            IEnumerable<ReadingFilter> byChannel =
                channels.Count == 0 ? [filter] : channels.Select(channel => filter with { Channel = channel });
            foreach (var page in byChannel.SelectMany(query.Readings))
            {
                yield return page;
            }
        }
    }

    /// <summary>The first mat frame in a range.</summary>
    public Sample<string>? FirstFrame(long studentId, TimeRange range) =>
        Filters(studentId, range)
            .SelectMany(query.Frames)
            .Where(page => !page.Samples.IsEmpty)
            .Select(page => (Sample<string>?)page.Samples.Span[0])
            .FirstOrDefault();
}
