using System.Net;
using Microsoft.Data.Sqlite;
using Saito.EndToEnd.Tests.Support;

namespace Saito.EndToEnd.Tests.Dashboard;

public sealed class LiveClassTests : TwoClasses
{
    [Fact]
    public async Task TilesGoOnWhileTheDatabaseIsUnavailableAndTheProjectorGetsNoneOfThem()
    {
        using var band = RawMqttClient.Connect(Saito.Api.MqttPort, await Saito.Api.AddDeviceAsync("band"));
        await Teacher.SubmitAsync("/devices/band", ("classId", Classes[0].Class), ("studentId", Classes[0].Student));
        using var locker = new SqliteConnection($"Data Source={Folder["saito.db"]};Pooling=False");
        locker.Open();
        using var transaction = locker.BeginTransaction();

        band.Publish("saito/band/hr", "91");
        band.Publish(
            "saito/band",
            $$"""{"ts":{{DateTimeOffset.UtcNow.AddSeconds(-60).ToUnixTimeSeconds()}},"hr":70}"""
        );

        Assert.Equal(HttpStatusCode.OK, await Teacher.Http.StatusOfAsync($"/classes/{Classes[0].Class}"));
        using var live = new StreamReader(await Teacher.Http.GetStreamAsync($"/api/classes/{Classes[0].Class}/live"));
        var picture = "";
        await Wait.UntilAsync(async () =>
            (picture = (await live.ReadLineAsync())!).Contains("\"databaseAway\":true", StringComparison.Ordinal)
        );
        Assert.Contains("\"hr\":{\"value\":91", picture, StringComparison.Ordinal);
        using var projector = new StreamReader(
            await Teacher.Http.GetStreamAsync($"/api/classes/{Classes[0].Class}/phase")
        );
        Assert.Contains("\"tiles\":null", await projector.ReadLineAsync(), StringComparison.Ordinal);
    }
}
