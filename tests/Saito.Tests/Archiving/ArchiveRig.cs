using Saito.Storage;
using Saito.Storage.Archive;
using Saito.Storage.Database;

namespace Saito.Tests.Archiving;

internal static class ArchiveRig
{
    public static readonly long Midnight = UnixTime.StartOfDay(Rig.Now) - (5 * UnixTime.Day);

    /// <summary>Sends three channels and a frame a minute, for some minutes around a midnight.</summary>
    public static void SendAround(this Rig rig, long midnight, int minutes = 4)
    {
        var start = midnight - (minutes / 2 * UnixTime.Minute);
        var values = string.Join(
            ',',
            Enumerable
                .Range(0, minutes * 60)
                .Select(n => (n * 0.37) - 5)
                .Select(value => value.ToString(System.Globalization.CultureInfo.InvariantCulture))
        );
        rig.Send($$"""{"ts":{{start}},"hz":1,"a":[{{values}}],"b":[{{values}}],"c":[{{values}}]}""");
        for (var minute = 0; minute < minutes; minute++)
        {
            rig.Send($$"""{"ts":{{start + (minute * UnixTime.Minute)}},"grid":[[{{minute}},null],[0.5,7]]}""");
        }
    }

    public static long TableRows(this Rig rig)
    {
        using var tables = rig.Store.OpenArchive(rig.Archive.Folder);
        return rig
            .Store.Series.Find()
            .Sum(series =>
                tables.Readings.Count(series.Key, TimeRange.All) + tables.Frames.Count(series.Key, TimeRange.All)
            );
    }

    public static Job AssertDone(this Job job)
    {
        Assert.Equal((JobState.Done, null), (job.State, job.Problem));
        return job;
    }

    /// <summary>The text has exactly these readings and frames, once each, queries agree, and the hot table is empty.</summary>
    public static void AssertAllArchived(this Rig rig, List<Reading> readings, List<Sample<string>> frames)
    {
        Assert.Equal(readings, ArchiveText.Readings(rig.Archive.Folder));
        Assert.Equal(frames.Count, ArchiveText.Rows(rig.Archive.Folder, "*.frames.gz").Count());
        Assert.Equal(readings, rig.Readings());
        Assert.Equal(frames, rig.Frames());
        Assert.Equal(0, rig.Backend.CountRows("Readings") + rig.Backend.CountRows("Frames"));
        Assert.Empty(ArchiveText.Files(rig.Archive.Folder, "*.partial"));
    }
}
