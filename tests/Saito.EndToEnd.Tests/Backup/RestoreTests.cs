using Saito.EndToEnd.Tests.Support;

namespace Saito.EndToEnd.Tests.Backup;

public sealed class RestoreTests(RestoredSchool fixture) : IClassFixture<RestoredSchool>
{
    private const UnixFileMode Owners = UnixFileMode.UserRead | UnixFileMode.UserWrite | UnixFileMode.UserExecute;

    private Api Original => fixture.Original.Api;

    private Api Restored => fixture.Restored.Api;

    [Theory]
    [InlineData(0)]
    [InlineData(1)]
    public async Task EveryReadingThatWasAcknowledgedBeforeTheBackupIsThereOnce(int device)
    {
        var name = fixture.LoadDevices[device].Name;
        var perMessage = fixture.Workload.ReadingsPerMessage;

        var readings = await Restored.ReadingsAsync($"device={name}");

        Assert.InRange(
            readings.Count,
            fixture.AcknowledgedBefore[device] * perMessage,
            fixture.AcknowledgedInAll[device] * perMessage
        );
        var sent = Enumerable
            .Range(0, readings.Count)
            .Select(number => fixture.Workload.ReadingOf(name, device, number));
        Assert.True(readings.ToHashSet().SetEquals(sent));
    }

    [Fact]
    public async Task AStudentKeepsTheirReadings()
    {
        // The range leaves out the reading that another test sends.
        var path = $"/api/students/{fixture.School.Student}/readings?to={fixture.RestoredAt:O}";

        Assert.Equal(await Original.CsvAsync(path), await Restored.CsvAsync(path));
    }

    [Fact]
    public async Task MatFramesAreKept() =>
        Assert.Equal(await Original.CsvAsync("/api/frames"), await Restored.CsvAsync("/api/frames"));

    [Fact]
    public async Task RejectedMessagesAreKept() => Assert.Single((await Restored.GetAsync("/api/rejects")).AsArray());

    [Fact]
    public void VideosKeysAndTheHubsIdAreKept() =>
        Assert.All(RestoredSchool.OtherFiles, name =>
            Assert.Equal(name, File.ReadAllText(fixture.Folder[$"restored/{name}"]))
        );

    [Fact]
    public void TheAdminTokenIsKept() =>
        Assert.Equal(
            Original.Http.DefaultRequestHeaders.Authorization,
            Restored.Http.DefaultRequestHeaders.Authorization
        );

    [Fact]
    public void TheBackupAndWhatIsRestoredAreTheirOwnersAlone()
    {
        Assert.SkipWhen(OperatingSystem.IsWindows(), "On Windows, files take the permissions of their folder.");

        Assert.Contains(fixture.BackupFile, fixture.FileModes.Keys);
        Assert.DoesNotContain(fixture.FileModes, entry => (entry.Value & ~Owners) != 0);
    }

    [Fact]
    public Task TheArchivePassesItsCheck() =>
        Cli.SucceedAsync("archive", "verify", "--data", fixture.Restored.DataFolder);

    [Fact]
    public async Task StaffSignInAsBefore()
    {
        using var admin = new Staff(Restored.Http.BaseAddress!);

        Assert.Contains(
            "Cranes",
            await admin.SubmitAsync("/signin", ("userName", "admin"), ("password", Staff.Password))
        );
    }

    [Fact]
    public async Task ADeviceKeepsItsTokenAndItsMappings()
    {
        using var band = RawMqttClient.Connect(Restored.MqttPort, fixture.School.Band);

        band.Publish("saito/band/ticker", "99");

        Assert.Equal(99, (await Restored.ReadingsAsync("device=band&channel=hr"))[^1].Value);
    }
}
