using System.Globalization;
using Saito.Pipeline.Archiving;
using Saito.Storage;
using Saito.Storage.Archive;
using Saito.Storage.Database;

namespace Saito.Pipeline.Jobs;

/// <summary>
/// When jobs start by themselves. The database remembers how far the schedule has been served, so any number
/// of missed runs become one, and servers that share a database do not each start their own.
/// </summary>
internal sealed class ArchiveSchedule(Store store, ArchiveOptions options, TimeProvider clock)
{
    private const string ServedTo = "archiveScheduleServedTo";

    /// <summary>When the next job is due, which is in the past if it was missed.</summary>
    public DateTimeOffset? Next()
    {
        // A mark in the future comes from a clock that was wrong, and must not silence the schedule.
        var now = clock.GetUtcNow();
        var served = store.Settings.Get(ServedTo) is { } text
            ? DateTimeOffset.Parse(text, CultureInfo.InvariantCulture)
            : now;
        return options.Schedule?.GetNextOccurrence(served > now.AddDays(1) ? now.AddDays(-1) : served, options.Zone);
    }

    public bool NeedsServing() => store.Settings.Get(ServedTo) is null || Next() <= clock.GetUtcNow();

    /// <summary>Queues a job if one is due. The caller has the turn.</summary>
    public void Serve()
    {
        if (!NeedsServing())
        {
            return;
        }

        var now = clock.GetUtcNow();
        if (Next() <= now)
        {
            store.Jobs.Add(
                new Job
                {
                    Kind = JobKind.Archive,
                    Scheduled = true,
                    ToTime = UnixTime.From(now - options.Age),
                    CreatedAt = UnixTime.From(now),
                }
            );
        }

        store.Settings.Set(ServedTo, now.ToString("O", CultureInfo.InvariantCulture));
    }
}
