using System.Globalization;
using Saito.Classroom.Live;
using Saito.Pipeline.Devices;
using Saito.Storage;
using Saito.Storage.School;

namespace Saito.Server.Dashboard;

/// <summary>A device as staff see it.</summary>
internal sealed record DeviceView(Device Device, LiveDevice Live, Assignment? Assignment, long Now)
{
    private const int LowBatteryPercent = 15;

    // A fault that has not recurred for this long is no longer shown.
    private const long FaultMemory = 10 * UnixTime.Minute;

    // Sorts band-2 before band-10.
    private static readonly StringComparer NaturalOrder = StringComparer.Create(
        CultureInfo.InvariantCulture,
        CompareOptions.NumericOrdering
    );

    public string Name => Device.Name;

    public string Role =>
        Live.Role switch
        {
            DeviceRole.Band => "Wrist band",
            DeviceRole.Unknown => Device.IsGateway ? "Gateway" : "Not known yet",
            var role => role.ToString(),
        };

    public bool IsWorn => Live.Role != DeviceRole.Reader && !(Device.IsGateway && Live.Role == DeviceRole.Unknown);

    public string Status
    {
        get
        {
            List<string> parts = [LastSeenText()];
            if (Live.ReadingsPerSecond > 0)
            {
                parts.Add($"{Live.ReadingsPerSecond:0.#} readings/s");
            }

            if (Live.Latest("battery") is { } battery)
            {
                parts.Add($"battery {battery.Value:0}%");
            }

            return string.Join(" · ", parts);
        }
    }

    public string Faults
    {
        get
        {
            string?[] faults =
            [
                Live.Latest("battery")?.Value < LowBatteryPercent ? "Battery low." : null,
                Now - Device.LastBadClock < FaultMemory ? Sentence(Device.ClockProblem!) : null,
                Now - Device.LastSharedClientId < FaultMemory ? "It shares its client id." : null,
            ];
            return string.Join(" ", faults.OfType<string>());
        }
    }

    public static DeviceView Of(Device device, SaitoPage page) =>
        new(device, page.Service<LiveReadings>().Of(device.Name), page.State.AssignmentOf(device.Name), page.Clock.Now);

    public static IEnumerable<DeviceView> All(SaitoPage page)
    {
        var devices = page.Service<DeviceDirectory>().All;
        return devices.OrderBy(device => device.Name, NaturalOrder).Select(device => Of(device, page));
    }

    private string LastSeenText()
    {
        if (Device.LastSeen == 0)
        {
            return "Not heard from";
        }

        var seconds = (Now - Device.LastSeen) / UnixTime.Second;
        return seconds switch
        {
            < 10 => "Seen now",
            < 2 * 60 => $"Seen {seconds} s ago",
            < 2 * 3600 => $"Seen {seconds / 60} min ago",
            _ => $"Seen {seconds / 3600} h ago",
        };
    }

    private static string Sentence(string text) => $"{char.ToUpperInvariant(text[0])}{text[1..]}.";
}
