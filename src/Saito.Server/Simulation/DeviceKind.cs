namespace Saito.Server.Simulation;

/// <summary>Channels that are sampled together.</summary>
internal sealed record SensorGroup(double Hertz, params string[] Channels);

/// <summary>One of a student's four devices. Together they have 20 sensors and give 116 readings a second.</summary>
internal sealed record DeviceKind(string Name, params SensorGroup[] Groups)
{
    public static readonly DeviceKind[] All =
    [
        new(
            "band",
            new(1, "hr", "skin_temp", "bp_sys", "bp_dia", "spo2", "battery"),
            new(16, "acc_x", "acc_y", "acc_z")
        ),
        new("garment", new(5, "head_x", "head_y", "head_z"), new(1, "core_temp", "battery")),
        new("seat", new SensorGroup(5, "cop_x", "cop_y", "load")),
        new("mat", new SensorGroup(10, "cop_x", "cop_y", "load")),
    ];
}
