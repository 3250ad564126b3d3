using Prometheus;
using Saito.Pipeline.Devices;
using Saito.Pipeline.Jobs;
using Saito.Pipeline.Journal;
using Saito.Pipeline.Writing;
using Saito.Server.Access;
using Saito.Server.Hosting;
using Saito.Server.Hub;
using Saito.Server.Mqtt;
using Saito.Storage;

namespace Saito.Server.Api;

/// <summary>Prometheus metrics. They are read from the stages' own counts when scraped, so they cost ingestion nothing.</summary>
internal sealed class Metrics
{
    public const string ContentType = "text/plain; version=0.0.4; charset=utf-8";

    private readonly CollectorRegistry _registry;
    private readonly MetricFactory _factory;

    public Metrics(
        CollectorRegistry registry,
        JournalWriter journal,
        JournalOptions journalOptions,
        ReadingWriter writer,
        MqttListener mqtt,
        StorageWatch watch,
        DeviceDirectory directory,
        HubLink hub,
        Listeners listeners,
        Accounts accounts
    )
    {
        (_registry, _factory) = (registry, Prometheus.Metrics.WithCustomRegistry(registry));
        _factory
            .CreateGauge("saito_build_info", "1, with the version as a label.", "version")
            .WithLabels(typeof(Metrics).Assembly.GetName().Version!.ToString(3))
            .Set(1);
        DotNetStats.Register(_registry);
        Count("readings_received", "Readings synced to the journal.", () => writer.Counts.Received);
        Count("readings_stored", "Readings committed to the database.", () => writer.Counts.Stored);
        Count("readings_duplicate", "Readings that were already stored.", () => writer.Counts.Duplicates);
        Count("readings_rejected", "Values that were set aside.", () => writer.Counts.Rejected);
        Gauge("readings_waiting", "Readings in the journal and not yet in the database.", () => writer.Counts.Waiting);
        Count("messages_chatter", "Status and discovery messages, which hold no readings.", () =>
            directory.Skipped[SkipReason.Chatter]
        );
        Count("messages_retained", "Retained messages that the hub replayed.", () =>
            directory.Skipped[SkipReason.Retained]
        );
        Count("messages_stranger", "Messages about Bluetooth devices that nobody added.", () =>
            directory.Skipped[SkipReason.Stranger]
        );
        Count(
            "values_repeated",
            "Values that a hub repeated from its cache, or that a second gateway also heard.",
            () => directory.Skipped[SkipReason.Repeat]
        );
        Count("flushes_urgent", "Batches written because they were full.", () => writer.UrgentFlushes);
        Count("flushes_normal", "Batches written after a delay.", () => writer.NormalFlushes);
        Gauge("database_failing", "1 while the database takes no readings.", () => writer.Problem is null ? 0 : 1);
        Count("journal_syncs", "Group commits.", () => journal.Syncs);
        Gauge("journal_bytes", "Size of the journal.", () => journal.SizeBytes);
        Gauge("journal_cap_bytes", "The size at which devices have to wait.", () => journalOptions.CapBytes);
        Gauge("journal_blocked", "1 while the journal is at its cap or its disk fails.", () =>
            journal.IsFull || journal.Problem is not null ? 1 : 0
        );
        Gauge("mqtt_connections", "Open MQTT connections.", () => mqtt.Connections);
        Count("mqtt_bad_sign_ins", "CONNECT packets refused for their token or their form.", () => mqtt.BadSignIns);
        Count("mqtt_turned_away", "CONNECT packets refused for a limit on connections or a full journal.", () =>
            mqtt.TurnedAway
        );
        Count("staff_bad_sign_ins", "Sign-ins with a wrong name or password, or after too many tries.", () =>
            accounts.BadSignIns
        );
        Gauge("certificate_expiry_timestamp_seconds", "When the TLS certificate expires, or 0 without TLS.", () =>
            listeners.CertificateExpiry?.ToUnixTimeSeconds() ?? 0
        );
        Gauge("hub_down", "1 while a hub is set and Saito is not subscribed to it.", () =>
            hub.Status.State == HubState.Connecting ? 1 : 0
        );
        Count("hub_connections", "Times that Saito has subscribed to the hub.", () => hub.Status.Connections);
        Count("hub_messages", "Messages from the hub.", () => hub.Status.Messages);
        Gauge(
            "storage_warnings",
            "Failed archive jobs, a missing archive, and volumes or databases that are nearly full.",
            () => watch.Latest.Warnings.Count
        );
        ByPlace("free_bytes", "Room left on a volume, or below the database's size limit.", watch, space =>
            space.FreeBytes
        );
        ByPlace("capacity_bytes", "The size of a volume, or the database's size limit.", watch, space =>
            space.TotalBytes
        );
        ByPlace("sync_seconds", "How long a small write takes to reach a volume's drive.", watch, space =>
            space.SyncMilliseconds / 1000
        );
    }

    public Task WriteAsync(Stream body, CancellationToken cancel) =>
        _registry.CollectAndExportAsTextAsync(body, cancel);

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

    private void ByPlace(string name, string help, StorageWatch watch, Func<Space, double?> read)
    {
        var gauge = _factory.CreateGauge($"saito_{name}", help, "place");
        _registry.AddBeforeCollectCallback(() =>
        {
            foreach (var space in watch.Latest.Spaces)
            {
                if (read(space) is { } value)
                {
                    gauge.WithLabels(space.Name).Set(value);
                }
            }
        });
    }
}
