using System.Net;
using Saito.EndToEnd.Tests.Support;

namespace Saito.EndToEnd.Tests.Archiving;

public sealed class ArchiveCommandTests(ArchiveCommandTests.ArchivedServer server)
    : IClassFixture<ArchiveCommandTests.ArchivedServer>
{
    [Fact]
    public void APreviewSaysWhatWouldMove() => Assert.StartsWith("200 rows of 2 days would move", server.PreviewOutput);

    [Fact]
    public void ARunSaysWhatMoved() => Assert.Equal("Archive job 1: done, 300 rows.\n", server.RunOutput);

    [Fact]
    public async Task VerifyingReadsEveryRow() =>
        Assert.Equal("Verify job 2: done, 300 rows.\n", await server.CommandAsync("verify"));

    [Fact]
    public async Task TheJobIsListed() =>
        Assert.Contains("\n1\tarchive\tdone\t300\t", await server.CommandAsync("jobs"));

    [Fact]
    public async Task TheStatusGivesTheSchedule()
    {
        var status = await Cli.RunAsync("archive", "status", "--data", server.Saito.DataFolder);

        Assert.Contains("Schedule: 0 2 * * *", status.Output);
    }

    [Fact]
    public async Task AJobThatHasEndedCannotBeCancelled()
    {
        using var response = await server.Saito.Api.Http.PostAsync("/api/archive/jobs/1/cancel", null);

        Assert.Equal(HttpStatusCode.Conflict, response.StatusCode);
    }

    [Fact]
    public async Task ADayIsRestoredIntoANewServerWithTheOtherKey()
    {
        using var folder = new Scratch();
        Scratch.Copy(server.Archive, folder["archive"]);
        using var saito = await SaitoProcess.StartAsync(
            folder["data"],
            "--archive",
            folder["archive"],
            "--key",
            "guid"
        );
        string[] secondDay = ["--from", "2026-01-02", "--to", "2026-01-03"];

        var output = await Cli.SucceedQuietlyAsync(["archive", "restore", .. secondDay, "--data", folder["data"]]);

        Assert.Equal("Restore job 1: done, 100 rows.\n", output);
        Assert.Equal(server.Readings[100..200], await saito.Api.ReadingsAsync());
    }

    [Fact]
    public async Task VerifyingWithoutAServerNamesADamagedFile()
    {
        using var archive = new Scratch();
        Scratch.Copy(server.Archive, archive.Path);
        var damaged = ArchiveText.Files(archive.Path)[2];
        await File.AppendAllTextAsync(damaged, "x");

        var errors = await Cli.FailAsync("archive", "verify", "--archive", archive.Path);

        Assert.StartsWith($"{damaged} is damaged", errors);
    }

    /// <summary>Three days of 100 readings, previewed and then archived from a terminal.</summary>
    public sealed class ArchivedServer : IAsyncLifetime
    {
        private readonly Scratch _folder = new();

        public SaitoProcess Saito { get; private set; } = null!;

        public string Archive => _folder["archive"];

        public List<Reading> Readings { get; private set; } = [];

        public string PreviewOutput { get; private set; } = "";

        public string RunOutput { get; private set; } = "";

        public async ValueTask InitializeAsync()
        {
            Saito = await SaitoProcess.StartAsync(_folder["data"], "--archive", Archive);
            Readings = await DaysOfReadings.SendAsync(Saito.Api, days: 3, perDay: 100);
            PreviewOutput = await CommandAsync("preview", "--before", "2026-01-03");
            RunOutput = await CommandAsync("run");
        }

        public Task<string> CommandAsync(params string[] arguments) =>
            Cli.SucceedQuietlyAsync(["archive", .. arguments, "--data", Saito.DataFolder]);

        public ValueTask DisposeAsync()
        {
            Saito?.Dispose();
            _folder.Dispose();
            return ValueTask.CompletedTask;
        }
    }
}
