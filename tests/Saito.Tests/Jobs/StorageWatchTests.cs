using Microsoft.Extensions.Logging.Abstractions;
using Saito.Pipeline.Jobs;
using Saito.Storage.Archive;
using Saito.Tests.Archiving;
using static Saito.Tests.Archiving.ArchiveRig;

namespace Saito.Tests.Jobs;

public sealed class StorageWatchTests
{
    [Fact]
    public void AFailedJobIsAWarningUntilOneSucceeds()
    {
        using var rig = new Rig();
        var unmounted = rig.Backend.Folder["unmounted"];
        Directory.Move(rig.Archive.Folder, unmounted);
        rig.RunJob();
        Directory.Move(unmounted, rig.Archive.Folder);
        Assert.StartsWith("Archive job 1 failed", Assert.Single(Warnings(rig)), StringComparison.Ordinal);

        rig.RunJob().AssertDone();

        Assert.Empty(Warnings(rig));
    }

    [Fact]
    public void ALostDayIsAWarningUntilItIsSalvaged()
    {
        using var rig = Archived(NoTable);
        var file = ArchiveText.Files(rig.Archive.Folder)[0];
        Directory.Delete(Path.GetDirectoryName(file)!, recursive: true);
        rig.RunJob(JobKind.Reconcile);
        Assert.Collection(
            Warnings(rig),
            warning => Assert.Contains("text files are missing", warning, StringComparison.Ordinal),
            warning => Assert.StartsWith("Reconcile job", warning, StringComparison.Ordinal)
        );

        rig.RunJob(JobKind.Salvage).AssertDone();
        rig.RunJob(JobKind.Reconcile).AssertDone();

        Assert.Empty(Warnings(rig));
    }

    /// <summary>All but the warnings about free space, which depend on the machine that runs the test.</summary>
    private static List<string> Warnings(Rig rig)
    {
        var log = NullLogger<StorageWatch>.Instance;
        var watch = new StorageWatch(rig.Store, rig.Archive, rig.Backend.Folder.Path, rig.Clock, log);
        return watch.Check().Warnings.FindAll(warning => !warning.StartsWith("Less than", StringComparison.Ordinal));
    }
}
