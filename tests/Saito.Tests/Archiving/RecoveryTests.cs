using System.Security.Cryptography;
using System.Text.Json.Nodes;
using Saito.Pipeline.Archiving;
using Saito.Pipeline.Jobs;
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

        Assert.Equal(
            (360, Convert.ToHexStringLower(SHA256.HashData(File.ReadAllBytes(file)))),
            ((int)manifest["rows"]!, (string?)manifest["sha256"])
        );
        Assert.Equal(724, rig.RunJob(JobKind.Verify).AssertDone().RowsDone);
    }

    [Theory]
    [InlineData("cut short")]
    [InlineData("grown")]
    [InlineData("deleted")]
    [InlineData("day deleted")]
    [InlineData("manifest deleted")]
    [InlineData("manifest garbled")]
    [InlineData("manifest renames a channel")]
    [InlineData("manifest is newer")]
    public void VerifyNamesTheDamagedFileAndNoOther(string damage)
    {
        using var rig = Archived();
        var file = ArchiveText.Files(rig.Archive.Folder)[0];
        var (bytes, manifest) = (File.ReadAllBytes(file), File.ReadAllText(ManifestOf(file)));
        Action harm = damage switch
        {
            "cut short" => () => File.WriteAllBytes(file, bytes[..^1]),
            "grown" => () => File.WriteAllBytes(file, [.. bytes, 0]),
            "deleted" => () => File.Delete(file),
            "day deleted" => () => Directory.Delete(Path.GetDirectoryName(file)!, recursive: true),
            "manifest deleted" => () => File.Delete(ManifestOf(file)),
            "manifest garbled" => () => File.WriteAllText(ManifestOf(file), manifest[..50]),
            "manifest renames a channel" => () =>
                File.WriteAllText(ManifestOf(file), manifest.Replace("\"b\"", "\"x\"", StringComparison.Ordinal)),
            _ => () =>
                File.WriteAllText(
                    ManifestOf(file),
                    manifest.Replace("\"version\": 1", "\"version\": 2", StringComparison.Ordinal)
                ),
        };

        harm();

        var job = rig.RunJob(JobKind.Verify);
        Assert.Equal(JobState.Failed, job.State);
        Assert.Contains("part-0001", job.Problem, StringComparison.Ordinal);
        Assert.All(job.Problem!.Split('\n'), problem =>
            Assert.StartsWith(Path.GetDirectoryName(file)!, problem, StringComparison.Ordinal)
        );
    }

    [Fact]
    public void AFlippedBitIsAlwaysFoundAndNeverGivesAWrongAnswer()
    {
        using var rig = Archived(options => options with { TableRetention = TimeSpan.Zero });
        var (readings, file, random) = (rig.Readings(), ArchiveText.Files(rig.Archive.Folder)[0], new Random(51));
        var (whole, refusals) = (File.ReadAllBytes(file), 0);
        for (var trial = 0; trial < 300; trial++)
        {
            var bytes = whole.ToArray();
            bytes[random.Next(bytes.Length)] ^= (byte)(1 << random.Next(8));
            File.WriteAllBytes(file, bytes);

            Assert.Contains(
                file,
                Assert.Single(new ArchiveCheck(rig.JobRunner.Folder).Run(TimeRange.All, [], (_, _) => { })),
                StringComparison.Ordinal
            );
            var error = Record.Exception(() => Assert.Equal(readings, rig.Readings()));
            refusals +=
                error is null ? 0
                : Assert.IsType<ArchiveException>(error).Message.Contains(file, StringComparison.Ordinal) ? 1
                : 0;
        }

        Assert.InRange(refusals, 250, 300);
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
        var (readings, frames) = (lost.Readings(), lost.Frames());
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
        var (readings, frames) = (lost.Readings(), lost.Frames());
        using var rig = new Rig(archive: options => options with { Folder = lost.Archive.Folder });
        rig.Send("1", "saito/band/first");
        rig.SendAround(Midnight);

        rig.RunJob(range: new TimeRange(0, Rig.Now)).AssertDone();

        Assert.Equal(readings, ArchiveText.Readings(rig.Archive.Folder));
        Assert.Equal(frames, rig.Frames());
        Assert.Equal(724, rig.TableRows());
    }

    private static string ManifestOf(string file) =>
        file.Replace(".csv.gz", ".manifest.json", StringComparison.Ordinal);

    private static Rig Archived(Func<ArchiveOptions, ArchiveOptions>? options = null, Backend? backend = null)
    {
        var rig = new Rig(backend, archive: options);
        rig.SendAround(Midnight);
        rig.RunJob().AssertDone();
        return rig;
    }
}
