using Saito.Diagnostics.Doctor;
using Saito.Diagnostics.Drives;
using Saito.Pipeline.Archiving;
using Saito.Pipeline.Journal;
using Saito.Storage;
using Saito.Storage.Archive;

namespace Saito.Tests.Diagnostics;

public sealed class DriveFindingTests
{
    private const long Gigabyte = 1_000_000_000;

    [Fact]
    public void PercentilesAreTimesThatWereMeasured() =>
        Assert.Equal(
            new Latency(2_000, 1_000.5, 1_000, 1_980, 1_998, 2_000),
            Latency.Of(Enumerable.Range(1, 2_000).Reverse().Select(time => (double)time))
        );

    [Theory]
    [InlineData(0.02, 0.01, "Sound", "0.020 ms")]
    [InlineData(9, 8, "Sound", "9.0 ms")]
    [InlineData(0.003, 0.01, "Warning", "too fast for a drive")]
    [InlineData(0.2, 8, "Warning", "too fast for a disk that takes 8.0 ms")]
    [InlineData(150, 8, "Warning", "every acknowledgement waits")]
    public void ASyncIsJudgedAgainstWhatSuchADriveCanDo(double sync, double read, string verdict, string words) =>
        Assert.Single(DriveFindings.Of([Drive(DriveRole.Journal, "/", sync, read)])).Is(verdict, words);

    [Theory]
    [InlineData(9, 0.1, "Warning")]
    [InlineData(0.1, 9, "Sound")]
    [InlineData(0.09, 0.03, "Sound")]
    [InlineData(9, 7, "Sound")]
    public void TheJournalAndTheLogAreFlaggedOnlyOnAMuchSlowerDrive(double data, double archive, string verdict)
    {
        var findings = DriveFindings.Of([
            Drive(DriveRole.Journal, "/a", data),
            Drive(DriveRole.Database, "/a", data),
            Drive(DriveRole.Archive, "/b", archive),
        ]);

        findings.About("Journal's place").Is(verdict, "/b");
        findings.About("Database log's place").Is(verdict, "/b");
    }

    [Fact]
    public void MemoryIsAFaultAndNoBetterPlaceForTheJournal()
    {
        var memory = Drive(DriveRole.Archive, "/shm", 0.001);

        var findings = DriveFindings.Of([
            Drive(DriveRole.Journal, "/", 5),
            memory with
            {
                Volume = memory.Volume with { IsMemory = true },
            },
        ]);

        findings.About("Sync on /shm").Is("Fault", "a restart loses the archive");
        Assert.DoesNotContain(findings, finding => finding.Subject == "Journal's place");
    }

    [Fact]
    public void WhatCouldNotBeMeasuredIsNeverSound()
    {
        var cached = Drive(DriveRole.Archive, "/b", 1);

        var findings = DriveFindings.Of([
            Drive(DriveRole.Journal, "/a", 1) with
            {
                Figures = null,
                Failure = "Denied.",
            },
            cached with
            {
                Figures = cached.Figures! with { IsUncached = false },
            },
        ]);

        findings.About("Journal folder").Is("Fault", "Denied.");
        findings.About("Sync on /a").Is("NotChecked", "scratch file");
        findings.About("Reads and writes on /b").Is("NotChecked", "page cache");
    }

    [Theory]
    [InlineData(21, true, "Sound", "10 days")]
    [InlineData(5, true, "Warning", "2 days")]
    [InlineData(1.5, true, "Fault", "less than a day")]
    [InlineData(1.5, false, "Warning", "typical school")]
    [InlineData(0.4, false, "Fault", "does not grow into the last")]
    public void TheDataVolumesRoomIsGivenInDaysOfTheBusiestRecentDay(
        double freeGigabytes,
        bool hasArchived,
        string verdict,
        string words
    )
    {
        List<Part> parts = hasArchived
            ? [Part(0, 50), .. Enumerable.Range(1, 14).Select(day => Part(day, 1)), Part(9, 1)]
            : [];

        Assert
            .Single(
                Space(parts, 30)
                    .OfDrives(
                        [Drive(DriveRole.Journal, "/", 1, free: freeGigabytes)],
                        new JournalOptions { Folder = "" }
                    )
            )
            .Is(verdict, words);
    }

    [Theory]
    [InlineData(true, 30, 100, "Sound", "700 days")]
    [InlineData(true, 30, 11.1, "Warning", "10 days")]
    [InlineData(true, 0, 11.05, "Sound", "110 days")]
    [InlineData(false, 30, 11.05, "Sound", "110 days")]
    public void TheArchivesDaysAllowForTheEmbeddedTableUntilItStopsGrowing(
        bool isEmbedded,
        int tableDays,
        double freeGigabytes,
        string verdict,
        string words
    )
    {
        var drives = new[]
        {
            Drive(DriveRole.Archive, "/slow", 1, free: freeGigabytes),
            Drive(isEmbedded ? DriveRole.Database : DriveRole.Journal, "/", 1),
        };

        Space([Part(0, 1)], tableDays)
            .OfDrives(drives, new JournalOptions { Folder = "" })
            .About("Space on /slow")
            .Is(verdict, words);
    }

    [Fact]
    public void AFolderIsOnTheVolumeThatItsLinkLeadsToEvenBeforeItExists()
    {
        Assert.SkipUnless(Directory.Exists("/dev/shm"), "There is no /dev/shm.");
        using var folder = new Scratch();
        Directory.CreateSymbolicLink(folder["link"], "/dev/shm");

        var volume = Volume.Of(folder["link/not/yet"]);

        Assert.Equal(("/dev/shm", true), (volume.Mount, volume.IsMemory));
    }

    [Fact]
    public void TheScratchFileIsOpenedPastThePageCacheAndHasNoName()
    {
        Assert.SkipUnless(OperatingSystem.IsLinux(), "This is about O_DIRECT.");
        using var folder = new Scratch();
        using var file = new UncachedFile(folder.Path, threads: 2);
        Assert.SkipUnless(Volume.Of(folder.Path).Format is "ext4" or "xfs", "Only some file systems show it.");

        RandomAccess.Write(file[1], UncachedFile.NewBuffer(UncachedFile.Alignment), 0);

        // The cache would take a write of any length.
        Assert.ThrowsAny<IOException>(() => RandomAccess.Write(file[1], UncachedFile.NewBuffer(100), 0));
        Assert.Empty(Directory.GetFileSystemEntries(folder.Path));
    }

    private static SpaceFindings Space(List<Part> parts, int tableDays) =>
        new(parts, new ArchiveOptions { Folder = "", TableRetention = TimeSpan.FromDays(tableDays) });

    private static Part Part(int day, long gigabytes) =>
        new()
        {
            Name = "",
            DayStart = day * UnixTime.Day,
            Frames = false,
            Samples = 1,
            JobId = 1,
            TableBytes = gigabytes * Gigabyte,
            FileBytes = gigabytes * Gigabyte / 10,
        };

    private static Drive Drive(DriveRole role, string mount, double sync, double read = 0.1, double free = 500) =>
        new(
            role,
            mount,
            new Volume(mount, "ext4", IsMemory: false, (long)(free * Gigabyte), 1_000 * Gigabyte),
            new DriveFigures(
                IsUncached: true,
                Latency.Of([sync]),
                [new(new Pattern(IsRandom: true, 100, 1), 1, Latency.Of([read]))]
            )
        );
}
