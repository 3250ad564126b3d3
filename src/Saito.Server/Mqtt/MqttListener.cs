using System.Collections.Concurrent;
using System.IO.Pipelines;
using System.Threading.RateLimiting;
using Microsoft.AspNetCore.Connections;
using MQTTnet.Protocol;
using Saito.Pipeline.Devices;
using Saito.Pipeline.Ingest;
using Saito.Pipeline.Journal;
using Saito.Server.Configuration;

namespace Saito.Server.Mqtt;

/// <summary>What all MQTT connections share. Saito takes messages in and delivers none: it is no broker.</summary>
internal sealed partial class MqttListener : ConnectionHandler, IDisposable
{
    private const int LargePacketBudgetBytes = 48 << 20;
    private static readonly TimeSpan SweepPeriod = TimeSpan.FromMilliseconds(250);

    private readonly ConcurrentDictionary<MqttConnection, bool> _connections = [];
    private readonly ThreadLocal<Intake> _intakes;
    private readonly CancellationToken _stopping;
    private readonly ITimer _sweeper;
    private readonly int _maxConnections;
    private int _connectionCount;
    private long _badSignIns;
    private long _turnedAway;

    public MqttListener(
        JournalWriter journal,
        DeviceAccounts accounts,
        ThreadLocal<Intake> intakes,
        WatchOnlyIntake watchOnly,
        Settings settings,
        TimeProvider clock,
        IHostApplicationLifetime lifetime,
        ILogger<MqttListener> log
    )
    {
        Journal = journal;
        Accounts = accounts;
        WatchOnly = watchOnly;
        Clock = clock;
        Sessions = new Sessions(settings.MaxConnections, clock, PublishWill);
        _intakes = intakes;
        _maxConnections = settings.MaxConnections;
        _stopping = lifetime.ApplicationStopping;

        accounts.TokenEnded += DisconnectDevice;
        _stopping.Register(() => Close(_ => true, MqttDisconnectReasonCode.ServerShuttingDown));
        _sweeper = clock.CreateTimer(_ => Sweep(log), null, SweepPeriod, SweepPeriod);
    }

    public JournalWriter Journal { get; }

    public DeviceAccounts Accounts { get; }

    public WatchOnlyIntake WatchOnly { get; }

    public Sessions Sessions { get; }

    public SyncWaiter Syncs { get; } = new();

    public TimeProvider Clock { get; }

    /// <summary>The calling thread's intake.</summary>
    public Intake Intake => _intakes.Value!;

    /// <summary>
    /// The memory budget for packets too large for a connection's own buffer. One permit is one byte.
    /// </summary>
    public ConcurrencyLimiter LargePackets { get; } =
        new(new ConcurrencyLimiterOptions { PermitLimit = LargePacketBudgetBytes, QueueLimit = int.MaxValue });

    public int Connections => Volatile.Read(ref _connectionCount);

    public long BadSignIns => Volatile.Read(ref _badSignIns);

    /// <summary>How many connections were refused because the server was busy or a device had too many.</summary>
    public long TurnedAway => Volatile.Read(ref _turnedAway);

    /// <summary>Whether to refuse a new connection, which is already counted in <see cref="Connections"/>.</summary>
    public bool IsBusy => Connections > _maxConnections || _stopping.IsCancellationRequested;

    /// <summary>A full journal turns a device away, unless it has priority or may send for one that has.</summary>
    public bool Admits(Device device) => !Journal.IsFull || device.IsGateway || Journal.MayHavePriority(device);

    public override Task OnConnectedAsync(ConnectionContext connection) =>
        ServeAsync(connection.Transport.Input, connection.Transport.Output, connection.Abort);

    public async Task ServeAsync(PipeReader input, PipeWriter output, Action abort)
    {
        var connection = new MqttConnection(this, input, output, abort);
        Interlocked.Increment(ref _connectionCount);
        _connections[connection] = true;
        try
        {
            await connection.RunAsync();
        }
        finally
        {
            _connections.TryRemove(connection, out _);
            Interlocked.Decrement(ref _connectionCount);
        }
    }

    public void CountRefusal(MqttConnectReasonCode reason)
    {
        if (reason is MqttConnectReasonCode.ServerBusy or MqttConnectReasonCode.QuotaExceeded)
        {
            Interlocked.Increment(ref _turnedAway);
        }
        else
        {
            Interlocked.Increment(ref _badSignIns);
        }
    }

    public void Dispose()
    {
        _sweeper.Dispose();
        LargePackets.Dispose();
    }

    private void PublishWill(Device device, Will will)
    {
        if (Journal.HasUnthrottledRoomFor(device) && !_stopping.IsCancellationRequested)
        {
            Intake.Accept(device, will.Topic, will.Payload);
            Intake.Commit(device);
        }
    }

    private void DisconnectDevice(Device device)
    {
        Sessions.Forget(device);
        Close(connection => connection.Device == device, MqttDisconnectReasonCode.NotAuthorized);
    }

    private void Close(Func<MqttConnection, bool> shouldClose, MqttDisconnectReasonCode reason)
    {
        foreach (var (connection, _) in _connections)
        {
            if (shouldClose(connection))
            {
                connection.Close(reason);
            }
        }
    }

    private void Sweep(ILogger log)
    {
        try
        {
            var now = Clock.GetTimestamp();
            foreach (var (connection, _) in _connections)
            {
                connection.CheckDeadline(now);
            }

            Sessions.Expire();
        }
        catch (Exception error)
        {
            // An exception that left a timer's callback would end the process.
            LogSweepFailed(log, error);
        }
    }

    [LoggerMessage(LogLevel.Error, "Checking the timeouts of MQTT connections failed.")]
    private static partial void LogSweepFailed(ILogger log, Exception error);
}
