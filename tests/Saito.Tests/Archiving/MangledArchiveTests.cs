using Saito.Pipeline.Archiving;
using Saito.Pipeline.Jobs;
using Saito.Storage;
using Saito.Storage.Database;

namespace Saito.Tests.Archiving;

public sealed class MangledArchiveTests
{
    [Fact]
    public void AMangledFileOrManifestIsNamedOrStillReadsTheSame()
    {
        using var rig = new Rig(archive: options => options with { TableRetention = TimeSpan.Zero });
        rig.SendAround(ArchiveRig.Midnight, minutes: 2);
        rig.RunJob().AssertDone();
        var (readings, frames, files, random) = (
            rig.Readings(),
            rig.Frames(),
            ArchiveText.Files(rig.Archive.Folder, "part-*"),
            Fuzzing.NewRandom()
        );
        for (var round = 0; round < FaultRun.Size(300, 30_000); round++)
        {
            var file = files[random.Next(files.Length)];
            var whole = File.ReadAllBytes(file);
            var mangled = Mangle.Bytes(whole, random);
            File.WriteAllBytes(file, mangled);

            var faults = new ArchiveCheck(rig.JobRunner.Folder).Run(
                TimeRange.All,
                rig.Store.Parts.All(),
                (_, _) => { }
            );
            var error = Record.Exception(() =>
                Assert.True(readings.SequenceEqual(rig.Readings()) && frames.SequenceEqual(rig.Frames()))
            );

            Assert.True(error is null || (error is ArchiveException && faults.Count > 0), error?.ToString());
            Assert.True(
                faults.Count > 0 || file.EndsWith(".json", StringComparison.Ordinal) || mangled.SequenceEqual(whole)
            );
            File.WriteAllBytes(file, whole);
        }
    }
}
