using Prometheus;
using Saito.Pipeline.Archiving;
using Saito.Pipeline.Devices;
using Saito.Pipeline.Journal;
using Saito.Pipeline.Writing;
using Saito.Server.Hub;
using Saito.Server.Mqtt;

namespace Saito.Server.Api;

/// <summary>Prometheus metrics. They are read from the stages' own counts when scraped, so they cost ingestion nothing.</summary>
internal sealed class Metrics
{
    public const string ContentType = "text/plain; version=0.0.4; charset=utf-8";

    private readonly CollectorRegistry _registry = Prometheus.Metrics.NewCustomRegistry();
    private readonly MetricFactory _factory;

    public Metrics(JournalWriter journal, ReadingWriter writer, MqttListener mqtt, StorageWatch watch, DeviceDirectory directory, HubLink hub)
    {
        _factory = Prometheus.Metrics.WithCustomRegistry(_registry);
        DotNetStats.Register(_registry);
        Count("readings_received", "Readings synced to the journal.", () => writer.Counts.Received);
        Count("readings_stored", "Readings committed to the database.", () => writer.Counts.Stored);
        Count("readings_duplicate", "Readings that were already stored.", () => writer.Counts.Duplicates);
        Count("readings_rejected", "Values that were set aside.", () => writer.Counts.Rejected);
        Gauge("readings_waiting", "Readings in the journal and not yet in the database.", () => writer.Counts.Waiting);
        Count("messages_chatter", "Status and discovery messages, which hold no readings.", () => directory.Skipped[SkipReason.Chatter]);
        Count("messages_retained", "Retained messages that the hub replayed.", () => directory.Skipped[SkipReason.Retained]);
        Count("messages_stranger", "Messages about Bluetooth devices that nobody added.", () => directory.Skipped[SkipReason.Stranger]);
        Count("values_repeated", "Values that a hub repeated from its cache, or that a second gateway also heard.", () => directory.Skipped[SkipReason.Repeat]);
        Count("flushes_urgent", "Batches written because they were full.", () => writer.UrgentFlushes);
        Count("flushes_normal", "Batches written after a delay.", () => writer.NormalFlushes);
        Gauge("database_failing", "1 while the database takes no readings.", () => writer.Problem is null ? 0 : 1);
        Count("journal_syncs", "Group commits.", () => journal.Syncs);
        Gauge("journal_bytes", "Size of the journal.", () => journal.SizeBytes);
        Gauge("journal_blocked", "1 while the journal is at its cap or its disk fails.", () => journal.IsFull || journal.Problem is not null ? 1 : 0);
        Gauge("mqtt_connections", "Open MQTT connections.", () => mqtt.Connections);
        Gauge("hub_down", "1 while a hub is set and Saito is not subscribed to it.", () => hub.Status.State == HubState.Connecting ? 1 : 0);
        Count("hub_connections", "Times that Saito has subscribed to the hub.", () => hub.Status.Connections);
        Count("hub_messages", "Messages from the hub.", () => hub.Status.Messages);
        Gauge("storage_warnings", "Failed archive jobs, a missing archive, and volumes or databases that are nearly full.", () => watch.Latest.Warnings.Count);
        var free = _factory.CreateGauge("saito_free_bytes", "Room left on a volume, or below the database's size limit.", "place");
        _registry.AddBeforeCollectCallback(() => watch.Latest.Spaces.ForEach(space => free.WithLabels(space.Name).Set(space.FreeBytes)));
    }

    public Task WriteAsync(Stream body, CancellationToken cancel) => _registry.CollectAndExportAsTextAsync(body, cancel);

    private void Count(string name, string help, Func<double> read)
    {
        var counter = _factory.CreateCounter($"saito_{name}_total", help);
        _registry.AddBeforeCollectCallback(() => counter.IncTo(read()));
    }

    private void Gauge(string name, string help, Func<double> read)
    {
        var gauge = _factory.CreateGauge($"saito_{name}", help);
        _registry.AddBeforeCollectCallback(() => gauge.Set(read()));
    }
}
