using Microsoft.Extensions.Logging.Abstractions;
using Saito.Pipeline.Jobs;
using Saito.Storage.Archive;
using Saito.Tests.Archiving;
using static Saito.Tests.Archiving.ArchiveHelpers;

namespace Saito.Tests.Jobs;

public sealed class StorageWatchTests
{
    [Fact]
    public void AFailedJobIsAWarningUntilOneSucceeds()
    {
        using var pipeline = new TestPipeline();
        var unmounted = pipeline.Backend.Folder["unmounted"];
        Directory.Move(pipeline.Archive.Folder, unmounted);
        pipeline.RunJob();
        Directory.Move(unmounted, pipeline.Archive.Folder);
        Assert.StartsWith("Archive job 1 failed", Assert.Single(Warnings(pipeline)), StringComparison.Ordinal);

        pipeline.RunJob().AssertDone();

        Assert.Empty(Warnings(pipeline));
    }

    [Fact]
    public void ALostDayIsAWarningUntilItIsSalvaged()
    {
        using var pipeline = Archived(NoTable);
        var file = ArchiveText.Files(pipeline.Archive.Folder)[0];
        Directory.Delete(Path.GetDirectoryName(file)!, recursive: true);
        pipeline.RunJob(JobKind.Reconcile);
        Assert.Collection(
            Warnings(pipeline),
            warning => Assert.Contains("text files are missing", warning, StringComparison.Ordinal),
            warning => Assert.StartsWith("Reconcile job", warning, StringComparison.Ordinal)
        );

        pipeline.RunJob(JobKind.Salvage).AssertDone();
        pipeline.RunJob(JobKind.Reconcile).AssertDone();

        Assert.Empty(Warnings(pipeline));
    }

    /// <summary>All but the warnings about free space, which depend on the machine that runs the test.</summary>
    private static List<string> Warnings(TestPipeline pipeline)
    {
        var log = NullLogger<StorageWatch>.Instance;
        var watch = new StorageWatch(
            pipeline.Store,
            pipeline.Archive,
            pipeline.Backend.Folder.Path,
            pipeline.Clock,
            log
        );
        return watch.Check().Warnings.FindAll(warning => !warning.StartsWith("Less than", StringComparison.Ordinal));
    }
}
