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
    // Two runs differ by about this factor, so a smaller lead does not beat the simpler choice.
    private const double Noise = 1.1;

    public static Recommendation From(IReadOnlyList<PlaceFigures> places)
    {
        // Memory is always the fastest, and keeps nothing.
        var durable = places.Where(place => !place.IsMemory()).ToList();
        var fastest = (durable.Count > 0 ? durable : places).MaxBy(PeakRate)!;
        var database = fastest.IsMemory() ? null : fastest;

        var volumes = durable.FindAll(place => place.Volume is not null);
        var data = volumes.Contains(fastest) ? fastest : volumes.MinBy(place => place.Sync!.Median);
        var archive = volumes
            .Where(place => place.Volume!.Mount != data!.Volume!.Mount)
            .MaxBy(place => place.Volume!.FreeBytes);

        var (key, keyReason) = ChooseKey(fastest);
        var (writers, writersReason) = ChooseWriters(fastest, key);
        List<string> reasons = [keyReason, writersReason];
        if (database is not null)
        {
            reasons.Add(DatabaseReason(database, durable));
        }

        reasons.Add(JournalReason(data));
        reasons.Add(ArchiveReason(archive));
        foreach (var memory in places.Where(place => place.IsMemory()))
        {
            reasons.Add($"Keep nothing on {memory.Name}. It is memory, and a restart empties it.");
        }

        return new Recommendation(key, writers, database?.Name, data?.Name, archive?.Name, reasons);
    }

    private static List<Timing> Inserts(PlaceFigures place, StudyKey key) =>
        [.. place.Of(Operation.Insert, key, Approach.Saito)];

    private static double PeakRate(PlaceFigures place) =>
        Inserts(place, StudyKey.Natural).Max(timing => timing.RowsPerSecond);

    private static double MeanRate(PlaceFigures place, StudyKey key) =>
        Inserts(place, key).Average(timing => timing.RowsPerSecond);

    private static (KeyKind Key, string Reason) ChooseKey(PlaceFigures place)
    {
        var natural = MeanRate(place, StudyKey.Natural);
        var ordered = MeanRate(place, StudyKey.OrderedGuid);
        var random = MeanRate(place, StudyKey.RandomGuid);
        var key = ordered > natural * Noise ? KeyKind.Guid : KeyKind.Natural;
        var reason =
            $"Key: --key {Readable.Word(key)}. Over all thread counts on {place.Name}, "
            + $"Saito inserted {Count(natural)} rows/s with the natural key, "
            + $"{Count(ordered)} with the time-ordered GUID, and {Count(random)} with a random one. "
            + "A GUID takes 16 bytes more a row, so it has to lead by a tenth.";
        return (key, reason);
    }

    private static (int Writers, string Reason) ChooseWriters(PlaceFigures place, KeyKind key)
    {
        var timings = Inserts(place, key == KeyKind.Natural ? StudyKey.Natural : StudyKey.OrderedGuid);
        var isSqlite = place.Volume is not null;
        if (isSqlite)
        {
            return (1, OneWriterReason(fewestThreads: timings[0], mostThreads: timings[^1]));
        }

        var fastest = timings.MaxBy(timing => timing.RowsPerSecond)!;
        var enough = timings.First(timing => timing.RowsPerSecond * Noise >= fastest.RowsPerSecond);
        var comparison =
            enough == fastest
                ? "the best rate"
                : $"within a tenth of the best ({Count(fastest.RowsPerSecond)} with {fastest.Threads})";
        var rate = Count(enough.RowsPerSecond);
        return (enough.Threads, $"Writers: --writers {enough.Threads}. That inserted {rate} rows/s, {comparison}.");
    }

    private static string OneWriterReason(Timing fewestThreads, Timing mostThreads)
    {
        var rates = $"{Count(fewestThreads.RowsPerSecond)} rows/s with {Threads(fewestThreads.Threads)}";
        if (mostThreads != fewestThreads)
        {
            rates += $" and {Count(mostThreads.RowsPerSecond)} with {mostThreads.Threads}";
        }

        return $"Writers: --writers 1. SQLite has one writer, so more only take turns. It inserted {rates}.";
    }

    private static string DatabaseReason(PlaceFigures database, List<PlaceFigures> durable)
    {
        var others = durable
            .Where(place => place != database)
            .Select(place => $"{Count(PeakRate(place))} on {place.Name}")
            .ToList();
        var comparison = others.Count > 0 ? $", against {string.Join(" and ", others)}" : "";
        return $"Database: {database.Product} on {database.Name}. "
            + $"It took up to {Count(PeakRate(database))} rows/s{comparison}.";
    }

    private static string JournalReason(PlaceFigures? data)
    {
        if (data is null)
        {
            return "Journal: no drive of this machine was measured. "
                + "Give each with --volume, and put --data on the one with the quickest sync.";
        }

        return $"Journal: put --data on {data.Name}. "
            + $"Each acknowledgement waits for a sync, which takes {Milliseconds(data.Sync!.Median)} ms there.";
    }

    private static string ArchiveReason(PlaceFigures? archive)
    {
        if (archive is null)
        {
            return "Archive: no second drive was measured. "
                + "Put --archive on a large one, which may be slow, so that it neither fills nor delays the journal's.";
        }

        var rate = archive.Of(Operation.Archive, StudyKey.Natural, Approach.Saito).Single().RowsPerSecond;
        return $"Archive: put --archive on {archive.Name}. "
            + $"It has {Readable.Size(archive.Volume!.FreeBytes)} free, and archived {Count(rate)} rows/s.";
    }
}
