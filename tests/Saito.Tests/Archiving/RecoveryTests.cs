using System.Security.Cryptography;
using System.Text.Json.Nodes;
using Saito.Storage;
using Saito.Storage.Archive;
using Saito.Storage.Database;
using static Saito.Tests.Archiving.ArchiveHelpers;

namespace Saito.Tests.Archiving;

public sealed class RecoveryTests
{
    public static TheoryData<string> Backends => Backend.All;

    public static TheoryData<string> Stores => Backend.BothStores;

    [Fact]
    public void AManifestHasItsFilesRowCountAndSha256()
    {
        using var pipeline = Archived();
        var file = ArchiveText.Files(pipeline.Archive.Folder)[0];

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
        using var pipeline = Archived(backend: backend);
        var readings = pipeline.Readings();
        File.WriteAllBytes(ArchiveText.Files(pipeline.Archive.Folder)[0], []);

        pipeline.Clock.Advance(TimeSpan.FromDays(31));
        Assert.Equal(JobState.Failed, pipeline.RunJob().State);

        Assert.Equal(360, pipeline.TableRows());
        Assert.Equal(readings, pipeline.Readings());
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
        using var pipeline = new TestPipeline(backend, archive: options =>
            options with
            {
                Folder = lost.Archive.Folder,
            }
        );

        Assert.Equal(362, pipeline.RunJob(JobKind.Restore, TimeRange.DayOf(Midnight)).AssertDone().RowsDone);
        Assert.Equal(readings.Where(reading => reading.Time >= Midnight), pipeline.Readings());

        Assert.Equal(725, pipeline.RunJob(JobKind.Restore).AssertDone().RowsDone);
        Assert.Equal(readings, pipeline.Readings());
        Assert.Equal(frames, pipeline.Frames());
        Assert.Equal(725, pipeline.TableRows());
    }

    [Fact]
    public void ANewDatabaseOnAnOldArchiveDoesNotWriteItsReadingsAgain()
    {
        using var lost = Archived();
        var readings = lost.Readings();
        var frames = lost.Frames();
        using var pipeline = new TestPipeline(archive: options => options with { Folder = lost.Archive.Folder });
        pipeline.Send("1", "saito/band/first");
        pipeline.SendAround(Midnight);

        pipeline.RunJob(range: new TimeRange(0, TestPipeline.Now)).AssertDone();

        Assert.Equal(readings, ArchiveText.Readings(pipeline.Archive.Folder));
        Assert.Equal(frames, pipeline.Frames());
        Assert.Equal(724, pipeline.TableRows());
    }
}
