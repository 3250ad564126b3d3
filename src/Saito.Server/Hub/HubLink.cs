using Saito.Pipeline;
using Saito.Pipeline.Devices;
using Saito.Pipeline.Ingest;
using Saito.Pipeline.Journal;
using Saito.Server.Hosting;

namespace Saito.Server.Hub;

internal enum HubState
{
    Off,
    Connecting,
    Connected,
}

/// <summary>The link's state, and its counts since start-up.</summary>
internal sealed record HubStatus(HubState State, Uri? Address, string[] Topics, DateTimeOffset Since, string? Problem, long Connections, long Messages);

/// <summary>Keeps Saito subscribed to an outside broker, with a new client for each connection.</summary>
internal sealed partial class HubLink(Settings settings, JournalWriter journal, ThreadLocal<Intake> intakes, TimeProvider clock, ILogger<HubLink> log) : BackgroundService
{
    private readonly HubOptions? _options = HubOptions.From(settings);
    private readonly Outage _outage = new("The link to the hub", clock, log);
    private readonly Device _sender = Device.Link("(hub)");
    private volatile Phase _phase = new(false, clock.GetUtcNow());
    private long _connections;
    private long _messages;

    public HubStatus Status => new(
        _options is null ? HubState.Off : _phase.IsUp ? HubState.Connected : HubState.Connecting,
        _options?.Address, _options?.Topics ?? [], _phase.Since, _outage.Problem, Volatile.Read(ref _connections), Volatile.Read(ref _messages));

    protected override async Task ExecuteAsync(CancellationToken stoppingToken)
    {
        if (_options is { Address: { Scheme: "mqtt", IsLoopback: false } plain })
        {
            LogPlain(log, plain);
        }

        while (_options is not null && !stoppingToken.IsCancellationRequested)
        {
            try
            {
                using var channel = new BufferedChannel(_options.Client);
                using var connection = new HubConnection(_options, channel, journal, clock, Take, Subscribed);
                await connection.RunAsync(stoppingToken);
            }
            catch (Exception error) when (!stoppingToken.IsCancellationRequested)
            {
                // Sockets, TLS and MQTTnet each have their own exceptions, and the answer to all is another try.
                _phase = _phase.IsUp ? new(false, clock.GetUtcNow()) : _phase;
                await Task.Delay(_outage.Failed(error.GetBaseException()), clock, stoppingToken).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
            }
            catch (Exception) when (stoppingToken.IsCancellationRequested)
            {
                // The broker sends again what was not acknowledged.
            }
        }
    }

    private void Subscribed(bool hadSession)
    {
        _outage.Succeeded();
        if (Interlocked.Increment(ref _connections) > 1 && !hadSession)
        {
            LogSessionLost(log);
        }

        _phase = new(true, clock.GetUtcNow());
    }

    private Task Take(string topic, ReadOnlySpan<byte> payload, bool isReplay)
    {
        var intake = intakes.Value!;
        Interlocked.Increment(ref _messages);
        if (payload.Length > Limits.PacketBytes)
        {
            intake.Refuse(_sender, topic, payload, $"A payload can have at most {Limits.PacketBytes} bytes. Send smaller messages.");
        }
        else
        {
            intake.Accept(_sender, topic, payload, isReplay);
        }

        return intake.Commit();
    }

    [LoggerMessage(LogLevel.Warning, "The link to {Address} has no TLS: anyone on the network can read its password and readings.")]
    private static partial void LogPlain(ILogger log, Uri address);

    [LoggerMessage(LogLevel.Warning, "The hub no longer had Saito's session, so what it took while the link was down is lost. Turn on its persistence.")]
    private static partial void LogSessionLost(ILogger log);

    private sealed record Phase(bool IsUp, DateTimeOffset Since);
}
