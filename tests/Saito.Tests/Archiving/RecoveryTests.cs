using System.Security.Cryptography;
using System.Text.Json.Nodes;
using Saito.Storage;
using Saito.Storage.Archive;
using Saito.Storage.Database;
using static Saito.Tests.Archiving.ArchiveRig;

namespace Saito.Tests.Archiving;

public sealed class RecoveryTests
{
    public static TheoryData<string> Backends => Backend.All;

    public static TheoryData<string> Stores => Backend.BothStores;

    [Fact]
    public void AManifestHasItsFilesRowCountAndSha256()
    {
        using var rig = Archived();
        var file = ArchiveText.Files(rig.Archive.Folder)[0];

        var manifest = JsonNode.Parse(File.ReadAllText(ManifestOf(file)))!;

        var sha256 = Convert.ToHexStringLower(SHA256.HashData(File.ReadAllBytes(file)));
        Assert.Equal(360, (int)manifest["rows"]!);
        Assert.Equal(sha256, (string?)manifest["sha256"]);
    }

    [Theory]
    [MemberData(nameof(Stores))]
    public void TheArchiveTableStandsInForDamagedTextAndIsKeptWhileItDoes(string name)
    {
        using var backend = new Backend(name);
        using var rig = Archived(backend: backend);
        var readings = rig.Readings();
        File.WriteAllBytes(ArchiveText.Files(rig.Archive.Folder)[0], []);

        rig.Clock.Advance(TimeSpan.FromDays(31));
        Assert.Equal(JobState.Failed, rig.RunJob().State);

        Assert.Equal(360, rig.TableRows());
        Assert.Equal(readings, rig.Readings());
    }

    [Theory]
    [MemberData(nameof(Backends))]
    public void AnEmptyDatabaseIsRestoredFromTheTextAlone(string name)
    {
        using var lost = Archived();
        lost.Send("""{"ts":1789000000,"=陈 \"Zoë\", O'Neil 🙂":-0.0}""");
        lost.RunJob().AssertDone();
        var readings = lost.Readings();
        var frames = lost.Frames();
        File.Delete(lost.Store.ArchiveFile(lost.Archive.Folder));
        using var backend = new Backend(name);
        using var rig = new Rig(backend, archive: options => options with { Folder = lost.Archive.Folder });

        Assert.Equal(362, rig.RunJob(JobKind.Restore, TimeRange.DayOf(Midnight)).AssertDone().RowsDone);
        Assert.Equal(readings.Where(reading => reading.Time >= Midnight), rig.Readings());

        Assert.Equal(725, rig.RunJob(JobKind.Restore).AssertDone().RowsDone);
        Assert.Equal(readings, rig.Readings());
        Assert.Equal(frames, rig.Frames());
        Assert.Equal(725, rig.TableRows());
    }

    [Fact]
    public void ANewDatabaseOnAnOldArchiveDoesNotWriteItsReadingsAgain()
    {
        using var lost = Archived();
        var readings = lost.Readings();
        var frames = lost.Frames();
        using var rig = new Rig(archive: options => options with { Folder = lost.Archive.Folder });
        rig.Send("1", "saito/band/first");
        rig.SendAround(Midnight);

        rig.RunJob(range: new TimeRange(0, Rig.Now)).AssertDone();

        Assert.Equal(readings, ArchiveText.Readings(rig.Archive.Folder));
        Assert.Equal(frames, rig.Frames());
        Assert.Equal(724, rig.TableRows());
    }
}
