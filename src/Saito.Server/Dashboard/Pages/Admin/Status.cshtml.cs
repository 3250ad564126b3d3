using Saito.Classroom.District;
using Saito.Classroom.Live;
using Saito.Diagnostics;
using Saito.Pipeline;
using Saito.Pipeline.Jobs;
using Saito.Pipeline.Journal;
using Saito.Pipeline.Writing;
using Saito.Server.Hub;
using Saito.Server.Mqtt;

namespace Saito.Server.Dashboard.Pages.Admin;

/// <summary>Made from memory alone, as it matters most when the database is unavailable.</summary>
internal sealed class StatusModel(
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

    public IEnumerable<string> Problems =>
        new[]
        {
            journal.Problem,
            journal.IsFull ? "The journal is full, so devices have to wait." : null,
            writer.Problem,
            HubProblem,
        }
            .OfType<string>()
            .Concat(Storage.Warnings);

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

    private string? HubProblem =>
        hub.Status is { State: HubState.Connecting } link
            ? $"There is no link to the broker at {link.Address}. {link.Problem}"
            : null;
}
