using System.Text.Json.Nodes;
using Saito.Pipeline.Archiving;
using Saito.Storage;
using Saito.Storage.Archive;
using static Saito.Tests.Archiving.ArchiveHelpers;

namespace Saito.Tests.Archiving;

public sealed class ArchiveCheckTests
{
    [Fact]
    public void VerifyCountsEveryRowOfAnIntactArchive()
    {
        using var pipeline = Archived();

        Assert.Equal(724, pipeline.RunJob(JobKind.Verify).AssertDone().RowsDone);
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
    [InlineData("manifest has a null block")]
    [InlineData("manifest has too many rows to add up")]
    public void VerifyNamesTheDamagedFileAndNoOther(string damage)
    {
        using var pipeline = Archived();
        var file = ArchiveText.Files(pipeline.Archive.Folder)[0];
        var dayFolder = Path.GetDirectoryName(file)!;
        Damage(file, damage);

        var job = pipeline.RunJob(JobKind.Verify);

        Assert.Equal(JobState.Failed, job.State);
        Assert.Contains("part-0001", job.Problem, StringComparison.Ordinal);
        Assert.All(job.Problem!.Split('\n'), problem =>
            Assert.StartsWith(dayFolder, problem, StringComparison.Ordinal)
        );
    }

    [Fact]
    public void AFlippedBitIsAlwaysFoundAndNeverGivesAWrongAnswer()
    {
        using var pipeline = Archived(NoTable);
        var readings = pipeline.Readings();
        var file = ArchiveText.Files(pipeline.Archive.Folder)[0];
        var intact = File.ReadAllBytes(file);
        var random = new Random(51);
        var refusals = 0;
        for (var trial = 0; trial < 300; trial++)
        {
            var bytes = intact.ToArray();
            bytes[random.Next(bytes.Length)] ^= (byte)(1 << random.Next(8));
            File.WriteAllBytes(file, bytes);

            Assert.Contains(file, Assert.Single(Check(pipeline, indexed: [])), StringComparison.Ordinal);
            try
            {
                Assert.Equal(readings, pipeline.Readings());
            }
            catch (ArchiveException error) when (error.Message.Contains(file, StringComparison.Ordinal))
            {
                refusals++;
            }
        }

        // A bit in the header row or in gzip's own header changes no reading.
        Assert.InRange(refusals, 250, 300);
    }

    [Fact]
    public void ACorruptedFileOrManifestIsNamedOrStillReadsTheSame()
    {
        using var pipeline = new TestPipeline(archive: NoTable);
        pipeline.SendAround(Midnight, minutes: 2);
        pipeline.RunJob().AssertDone();
        var readings = pipeline.Readings();
        var frames = pipeline.Frames();
        var files = ArchiveText.Files(pipeline.Archive.Folder, "part-*");
        var random = Fuzzing.NewRandom();
        for (var round = 0; round < FaultRun.Size(300, 30_000); round++)
        {
            var file = files[random.Next(files.Length)];
            var intact = File.ReadAllBytes(file);
            var corrupted = Corrupt.Bytes(intact, random);
            File.WriteAllBytes(file, corrupted);

            var faults = Check(pipeline, pipeline.Store.Parts.All());
            try
            {
                Assert.True(readings.SequenceEqual(pipeline.Readings()));
                Assert.True(frames.SequenceEqual(pipeline.Frames()));
            }
            catch (ArchiveException)
            {
                Assert.NotEmpty(faults);
            }

            // A manifest can change in ways that do not matter, such as its white space.
            var isManifest = file.EndsWith(".json", StringComparison.Ordinal);
            if (!isManifest && !corrupted.SequenceEqual(intact))
            {
                Assert.NotEmpty(faults);
            }

            File.WriteAllBytes(file, intact);
        }
    }

    private static List<string> Check(TestPipeline pipeline, List<Part> indexed) =>
        new ArchiveCheck(pipeline.JobRunner.Folder).Run(TimeRange.All, indexed, progress: (_, _) => { });

    private static void Damage(string file, string damage)
    {
        var bytes = File.ReadAllBytes(file);
        Action apply = damage switch
        {
            "cut short" => () => File.WriteAllBytes(file, bytes[..^1]),
            "grown" => () => File.WriteAllBytes(file, [.. bytes, 0]),
            "deleted" => () => File.Delete(file),
            "day deleted" => () => Directory.Delete(Path.GetDirectoryName(file)!, recursive: true),
            "manifest deleted" => () => File.Delete(ManifestOf(file)),
            "manifest garbled" => () => File.WriteAllText(ManifestOf(file), File.ReadAllText(ManifestOf(file))[..50]),
            "manifest renames a channel" => () => EditManifest(json => json["blocks"]![1]!["channel"] = "x"),
            "manifest is newer" => () => EditManifest(json => json["version"] = 2),
            "manifest has a null block" => () => EditManifest(json => json["blocks"]![1] = null),
            "manifest has too many rows to add up" => () => EditManifest(json => json["rows"] = long.MaxValue),
            _ => throw new ArgumentOutOfRangeException(nameof(damage)),
        };
        apply();

        void EditManifest(Action<JsonNode> edit)
        {
            var json = JsonNode.Parse(File.ReadAllText(ManifestOf(file)))!;
            edit(json);
            File.WriteAllText(ManifestOf(file), json.ToJsonString());
        }
    }
}
