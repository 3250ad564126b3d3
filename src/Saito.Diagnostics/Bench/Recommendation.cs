using Saito.Diagnostics.Drives;
using Saito.Diagnostics.Studies;
using Saito.Pipeline;
using Saito.Storage;
using static Saito.Diagnostics.Bench.BenchText;
using static Saito.Diagnostics.Figures;

namespace Saito.Diagnostics.Bench;

/// <summary>The settings that the timings favour. A place is null where none that was measured will do.</summary>
/// <param name="Key">For --key.</param>
/// <param name="Writers">For --writers.</param>
/// <param name="Database">The volume or SQL Server for the hot table.</param>
/// <param name="Data">For --data.</param>
/// <param name="Archive">For --archive.</param>
/// <param name="Reasons">The same in sentences, with the figures.</param>
public sealed record Recommendation(
    KeyKind Key,
    int Writers,
    string? Database,
    string? Data,
    string? Archive,
    List<string> Reasons
)
{
    // Two runs differ by about this much, so a smaller lead does not beat the simpler choice.
    private const double Noise = 1.1;

    public static Recommendation From(IReadOnlyList<PlaceFigures> places)
    {
        // Memory wins every race, and keeps nothing.
        var durable = places.Where(place => place.Volume?.IsMemory != true).ToList();
        var best = (durable.Count > 0 ? durable : places).MaxBy(Peak)!;
        var volumes = durable.FindAll(place => place.Volume is not null);
        var data = volumes.Contains(best) ? best : volumes.MinBy(place => place.Sync!.Median);
        var archive = volumes
            .Where(place => place.Volume!.Mount != data!.Volume!.Mount)
            .MaxBy(place => place.Volume!.FreeBytes);
        var (key, whyKey) = KeyFor(best);
        var (writers, whyWriters) = WritersFor(best, key == KeyKind.Natural ? StudyKey.Natural : StudyKey.OrderedGuid);
        var database = durable.Contains(best) ? best : null;
        return new(
            key,
            writers,
            database?.Name,
            data?.Name,
            archive?.Name,
            [whyKey, whyWriters, .. Placement(places, database, data, archive)]
        );
    }

    private static double Peak(PlaceFigures place) =>
        place.Of(Operation.Insert, StudyKey.Natural, Way.Saito).Max(timing => timing.RowsPerSecond);

    private static (KeyKind Key, string Why) KeyFor(PlaceFigures place)
    {
        var (natural, ordered, random) = (
            Mean(StudyKey.Natural),
            Mean(StudyKey.OrderedGuid),
            Mean(StudyKey.RandomGuid)
        );
        var key = ordered > natural * Noise ? KeyKind.Guid : KeyKind.Natural;
        return (
            key,
            $"Key: --key {Readable.Word(key)}. Over all thread counts on {place.Name}, Saito inserted {Count(natural)} rows/s with the natural key, "
                + $"{Count(ordered)} with the time-ordered GUID, and {Count(random)} with a random one. A GUID takes 16 bytes more a row, so it has to lead by a tenth."
        );

        double Mean(StudyKey kind) =>
            place.Of(Operation.Insert, kind, Way.Saito).Average(timing => timing.RowsPerSecond);
    }

    private static (int Writers, string Why) WritersFor(PlaceFigures place, StudyKey key)
    {
        var timings = place.Of(Operation.Insert, key, Way.Saito).ToList();
        var fastest = timings.MaxBy(timing => timing.RowsPerSecond)!;
        if (place.Volume is not null)
        {
            return (
                1,
                $"Writers: --writers 1. SQLite has one writer, so more only take turns. It inserted {Count(timings[0].RowsPerSecond)} rows/s with {Threads(timings[0].Threads)}"
                    + (timings.Count > 1 ? $" and {Count(timings[^1].RowsPerSecond)} with {timings[^1].Threads}." : ".")
            );
        }

        var enough = timings.First(timing => timing.RowsPerSecond * Noise >= fastest.RowsPerSecond);
        return (
            enough.Threads,
            $"Writers: --writers {enough.Threads}. That inserted {Count(enough.RowsPerSecond)} rows/s, "
                + (
                    enough == fastest
                        ? "the best rate."
                        : $"within a tenth of the best ({Count(fastest.RowsPerSecond)} with {fastest.Threads})."
                )
        );
    }

    private static IEnumerable<string> Placement(
        IReadOnlyList<PlaceFigures> places,
        PlaceFigures? database,
        PlaceFigures? data,
        PlaceFigures? archive
    )
    {
        if (database is not null)
        {
            var others = places
                .Where(place => place != database && place.Volume?.IsMemory != true)
                .Select(place => $"{Count(Peak(place))} on {place.Name}")
                .ToList();
            yield return $"Database: {database.Product} on {database.Name}. It took up to {Count(Peak(database))} rows/s"
                + (others.Count > 0 ? $", against {string.Join(" and ", others)}." : ".");
        }

        yield return data is null
            ? "Journal: no drive of this machine was measured. Give each with --volume, and put --data on the one with the quickest sync."
            : $"Journal: put --data on {data.Name}. Each acknowledgement waits for a sync, which takes {Milliseconds(data.Sync!.Median)} ms there.";
        yield return archive is null
            ? "Archive: no second drive was measured. Put --archive on a large one, which may be slow, so that it neither fills nor delays the journal's."
            : $"Archive: put --archive on {archive.Name}. It has {Readable.Size(archive.Volume!.FreeBytes)} free, and archived "
                + $"{Count(archive.Of(Operation.Archive, StudyKey.Natural, Way.Saito).Single().RowsPerSecond)} rows/s.";
        foreach (var memory in places.Where(place => place.Volume?.IsMemory == true))
        {
            yield return $"Keep nothing on {memory.Name}. It is memory, and a restart empties it.";
        }
    }
}
