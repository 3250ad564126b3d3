using Saito.Classroom.Live;
using Saito.Pipeline.Devices;
using Saito.Storage;
using Saito.Storage.School;

namespace Saito.Server.Dashboard;

/// <summary>A device as staff see it.</summary>
internal sealed record DeviceView(Device Device, LiveDevice Live, Assignment? Assignment, long Now)
{
    // A fault that has not come back in this long is mended.
    private const long FaultMemory = 10 * UnixTime.Minute;

    public string Name => Device.Name;

    public string Role =>
        Live.Role switch
        {
            DeviceRole.Band => "Wrist band",
            DeviceRole.Unknown => Device.IsGateway ? "Gateway" : "Not known yet",
            var role => role.ToString(),
        };

    public bool IsWorn => Live.Role != DeviceRole.Reader && !(Device.IsGateway && Live.Role == DeviceRole.Unknown);

    public string Status =>
        string.Join(
            " · ",
            new[]
            {
                Device.LastSeen == 0
                    ? "Not heard from"
                    : ((Now - Device.LastSeen) / UnixTime.Second) switch
                    {
                        < 10 => "Seen now",
                        < 120 and var seconds => $"Seen {seconds} s ago",
                        < 7200 and var seconds => $"Seen {seconds / 60} min ago",
                        var seconds => $"Seen {seconds / 3600} h ago",
                    },
                Live.ReadingsPerSecond > 0 ? $"{Live.ReadingsPerSecond:0.#} readings/s" : null,
                Live.Latest("battery") is { } battery ? $"battery {battery.Value:0}%" : null,
            }.OfType<string>()
        );

    public string Faults =>
        string.Join(
            " ",
            new[]
            {
                Live.Latest("battery")?.Value < 15 ? "Battery low." : null,
                Now - Device.LastBadClock < FaultMemory ? "Its clock is wrong." : null,
                Now - Device.LastSharedClientId < FaultMemory ? "It shares its client id." : null,
            }.OfType<string>()
        );

    public static DeviceView Of(Device device, SaitoPage page) =>
        new(device, page.Service<LiveReadings>().Of(device.Name), page.State.AssignmentOf(device.Name), page.Clock.Now);

    public static IEnumerable<DeviceView> All(SaitoPage page) =>
        page.Service<DeviceDirectory>()
            .All.OrderBy(
                device => device.Name,
                StringComparer.Create(
                    System.Globalization.CultureInfo.InvariantCulture,
                    System.Globalization.CompareOptions.NumericOrdering
                )
            )
            .Select(device => Of(device, page));
}
