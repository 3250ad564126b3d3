using Saito.Classroom.District;
using Saito.Classroom.Live;
using Saito.Pipeline;
using Saito.Pipeline.Jobs;
using Saito.Pipeline.Journal;
using Saito.Pipeline.Monitoring;
using Saito.Pipeline.Writing;
using Saito.Server.Hub;
using Saito.Server.Mqtt;

namespace Saito.Server.Dashboard.Pages.Admin;

/// <summary>Made from memory alone, as it matters most when the database is unavailable.</summary>
internal sealed class StatusModel(
    ServerHealth health,
    JournalWriter journal,
    ReadingWriter writer,
    MqttListener mqtt,
    LiveReadings live,
    StorageWatch watch,
    HubLink hub,
    Peers peers
) : SaitoPage
{
    public StorageState Storage => watch.Latest;

    public List<PartHealth> Parts { get; } = health.Check();

    public IEnumerable<(string Name, string Value)> Figures =>
        [
            ("Readings a second", $"{live.Devices.Sum(device => device.Value.ReadingsPerSecond):N0}"),
            ("Waiting for the database", $"{writer.Counts.Waiting:N0}"),
            ("Stored since start-up", $"{writer.Counts.Stored:N0}"),
            ("Duplicates", $"{writer.Counts.Duplicates:N0}"),
            ("Rejected", $"{writer.Counts.Rejected:N0}"),
            ("Urgent flushes", $"{writer.UrgentFlushes:N0}"),
            ("Normal flushes", $"{writer.NormalFlushes:N0}"),
            ("Journal", Readable.Size(journal.SizeBytes)),
            ("Connections", $"{mqtt.Connections:N0}"),
            ("Link to a broker", hub.Status.State.ToString()),
            ("Servers on this database", $"{peers.Count + 1:N0}"),
        ];

    public static string Label(HealthLevel level) =>
        level switch
        {
            HealthLevel.Fault => "✕ Fault",
            HealthLevel.Warning => "▲ Warning",
            _ => "✓ No problem",
        };
}
