using Saito.Pipeline.Journal;

namespace Saito.EndToEnd.Tests.Faults;

/// <summary>The data folder's volume. ArchiveTests fills the archive's.</summary>
public sealed class DiskFaultTests
{
    [Fact]
    public async Task AFullDiskHoldsDevicesBackUntilThereIsRoom()
    {
        using var site = new TestInstallation();
        var disk = site.Mount();
        using var saito = await site.StartAsync();
        Assert.True(await site.UnderLoadAsync(saito.Api, perSecond: 1_000, meanwhile: async () =>
            {
                await site.AcknowledgedAsync(5_000);
                disk.SizeBytes = 0;
                await saito.HealthAsync(isHealthy: false);
                await saito.LoggedAsync("Writing the journal is failing");
                disk.SizeBytes = 8L << 30;
                await site.AcknowledgedAsync(5_000);
            }));

        await site.AssertKeptAsync(saito.Api);
    }

    [Fact]
    public async Task AServerStartsOnAFullDiskOrSaysWhyNot()
    {
        using var site = new TestInstallation();
        var disk = site.Mount();
        using (var first = await site.StartAsync())
        {
            await site.UnderLoadAsync(first.Api, () => site.AcknowledgedAsync(1_000));
        }

        disk.SizeBytes = 0;
        using (var child = SaitoProcess.Launch(site.Data, site.Options))
        {
            await Wait.UntilAsync(() => child.HasExited || SaitoProcess.IsReady(child));
            if (child.HasExited)
            {
                Assert.Equal(1, await child.ExitAsync());
                Assert.Matches("^saito: .*(space|full)", child.Errors);
            }
        }

        disk.SizeBytes = 8L << 30;
        using var saito = await site.StartAsync();
        await site.AssertKeptAsync(saito.Api);
    }

    /// <summary>
    /// As on Linux, the bytes of a failed sync stay readable and never reach the drive, and the next sync succeeds.
    /// </summary>
    [Theory]
    [InlineData(".journal")]
    [InlineData("saito.db-wal")]
    [InlineData(".partial")]
    public async Task WhatAFailedSyncDroppedIsWrittenAgainBeforeItIsTrusted(string ending)
    {
        using var site = new TestInstallation();
        var disk = site.Mount();
        using (var saito = await site.StartAsync())
        {
            var failures = 0;
            Assert.True(await site.UnderLoadAsync(saito.Api, async () =>
                {
                    await site.AcknowledgedAsync(2_000);
                    disk.FailsToSync = name =>
                        name.EndsWith(ending, StringComparison.Ordinal) && Interlocked.Increment(ref failures) <= 2;
                    await Wait.UntilAsync(async () =>
                    {
                        await (
                            ending == ".partial"
                                ? saito.Api.JobEndAsync(await saito.Api.StartJobAsync())
                                : Task.CompletedTask
                        );
                        return failures > 2;
                    });
                    await site.AcknowledgedAsync(2_000);
                }));
            Assert.Matches("failed to (sync|read or write)", saito.Child.Output);
        }

        disk.LosePower(new Random(FaultRun.Seed), chance: 0);
        using var restarted = await site.StartAsync();
        await site.AssertKeptAsync(restarted.Api);
    }

    [Fact]
    public async Task AFlippedBitInTheJournalCostsOneFrameAndIsReported()
    {
        using var site = new TestInstallation();
        using (var first = await site.StartAsync())
        using (site.LockDatabase())
        {
            await site.UnderLoadAsync(first.Api, () =>
                Wait.UntilAsync(async () => (await first.Api.MetricsAsync())["saito_journal_syncs_total"] > 20)
            );
            first.Child.Kill();
        }

        var path = JournalFormat.SegmentPath(site.Journal, 1);
        var bytes = await File.ReadAllBytesAsync(path);
        var random = FaultRun.NewRandom(TestInstallation.Log);
        var frame = JournalFormat.SegmentHeaderBytes;
        for (var skipped = random.Next(1, 19); skipped > 0; skipped--)
        {
            frame += JournalFormat.ClaimedLength(bytes.AsSpan(frame));
        }

        var items = BitConverter.ToInt32(bytes, frame + 24);
        bytes[frame + random.Next(JournalFormat.ClaimedLength(bytes.AsSpan(frame)))] ^= (byte)(1 << random.Next(8));
        await File.WriteAllBytesAsync(path, bytes);

        using var saito = await site.StartAsync();
        Assert.Equal(
            new Audit(site.Ledger.Acknowledged - items, Lost: items, Doubled: 0, Wrong: 0),
            await site.AuditAsync(saito.Api)
        );
        await saito.LoggedAsync($"The journal is damaged: {items} readings");
        Assert.Equal(items, (int?)Assert.Single((await saito.Api.GetAsync("/api/rejects")).AsArray())!["readings"]);
        Assert.Equal(
            bytes,
            await File.ReadAllBytesAsync(JournalFormat.SegmentPath(Path.Combine(site.Journal, "damaged"), 1))
        );
    }
}
