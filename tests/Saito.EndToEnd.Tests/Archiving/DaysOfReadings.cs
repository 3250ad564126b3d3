using System.Globalization;
using Saito.EndToEnd.Tests.Support;
using Saito.Storage;

namespace Saito.EndToEnd.Tests.Archiving;

internal static class DaysOfReadings
{
    /// <summary>
    /// Stores heart rates for each day from 2026-01-01 on, and returns them as the server gives them.
    /// </summary>
    public static async Task<List<Reading>> SendAsync(Api api, int days, int perDay)
    {
        using var band = RawMqttClient.Connect(api.MqttPort, await api.AddDeviceAsync("band"));
        for (var day = 0; day < days; day++)
        {
            var time = Workload.Start + (day * UnixTime.Day);
            var values = Enumerable
                .Range(0, perDay)
                .Select(number => Workload.Value(day, number).ToString(CultureInfo.InvariantCulture));
            band.Publish("saito/band", $$"""{"ts":{{time}},"hz":4,"hr":[{{string.Join(',', values)}}]}""");
        }

        Assert.Equal(days * perDay, (await api.SettleAsync()).Stored);
        return await api.ReadingsAsync();
    }
}
