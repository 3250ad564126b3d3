using Saito.EndToEnd.Tests.Support;
using Saito.Pipeline;
using Saito.Storage;

namespace Saito.EndToEnd.Tests.Backup;

/// <summary>A school that was backed up under load and while archiving, and a server on what was restored.</summary>
public sealed class RestoredSchool : IAsyncLifetime
{
    /// <summary>Files of the data folder, each of which holds its own name.</summary>
    public static readonly string[] OtherFiles = ["videos/a.mp4", "saito-ca.crt", "saito-ca.key", "hub.id"];

    public Scratch Folder { get; } = new();

    public string BackupFile => Folder["backups/school.zip"];

    public SaitoProcess Original { get; private set; } = null!;

    public SaitoProcess Restored { get; private set; } = null!;

    public DateTime RestoredAt { get; private set; }

    public Workload Workload { get; } = new(20, step: UnixTime.Minute);

    public List<Account> LoadDevices { get; private set; } = [];

    /// <summary>For each device of the load, the messages that were acknowledged when the backup began.</summary>
    public long[] AcknowledgedBefore { get; private set; } = [];

    public long[] AcknowledgedInAll { get; private set; } = [];

    /// <summary>What the backup and the restore made, before a server touched it.</summary>
    public Dictionary<string, UnixFileMode> FileModes { get; } = [];

    internal SmallSchool School { get; private set; } = null!;

    public async ValueTask InitializeAsync()
    {
        Original = await SaitoProcess.StartAsync(Folder["data"], "--time-zone", "UTC", "--archive", Folder["archive"]);
        using var admin = await Staff.FirstAdminAsync(Original);
        School = await SmallSchool.MakeAsync(Original, admin);
        Directory.CreateDirectory(Folder["data/videos"]);
        foreach (var name in OtherFiles)
        {
            await File.WriteAllTextAsync(Folder[$"data/{name}"], name);
        }

        await BackUpUnderLoadAsync();
        await Cli.SucceedAsync("restore", BackupFile, "--data", Folder["restored"]);
        NoteFileModes();
        RestoredAt = DateTime.UtcNow;
        Restored = await SaitoProcess.StartAsync(Folder["restored"]);
        await Restored.Api.SettleAsync();
    }

    public ValueTask DisposeAsync()
    {
        Restored?.Dispose();
        Original?.Dispose();
        Folder.Dispose();
        return ValueTask.CompletedTask;
    }

    private async Task BackUpUnderLoadAsync()
    {
        LoadDevices = await Original.Api.AddDevicesAsync(2, "load");
        using var publishers = new Publishers(Original.Api.MqttPort, LoadDevices);
        using var stop = new CancellationTokenSource(Wait.HangTimeout);
        var sending = DedicatedThread.Run(() => publishers.Run(Workload.Write, 20, stop.Token, perSecond: 300));
        var archiving = ArchiveUntilAsync(stop.Token);
        await Wait.UntilAsync(() => publishers.Acknowledged.Min() > 200);
        AcknowledgedBefore = publishers.Acknowledged;

        await Cli.SucceedQuietlyAsync("backup", BackupFile, "--data", Folder["data"]);

        await stop.CancelAsync();
        await Task.WhenAll(sending, archiving);
        AcknowledgedInAll = publishers.Acknowledged;
    }

    private async Task ArchiveUntilAsync(CancellationToken stop)
    {
        while (!stop.IsCancellationRequested)
        {
            var job = await Original.Api.JobEndAsync(await Original.Api.StartJobAsync());
            Assert.Equal("done", (string?)job["state"]);
        }
    }

    private void NoteFileModes()
    {
        foreach (var folder in new[] { Folder["restored"], Folder["backups"] })
        {
            foreach (var entry in new DirectoryInfo(folder).GetFileSystemInfos("*", SearchOption.AllDirectories))
            {
                FileModes[entry.FullName] = entry.UnixFileMode;
            }
        }
    }
}
