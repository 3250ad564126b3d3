using Saito.Pipeline.Devices;
using Saito.Pipeline.Ingest;
using Saito.Server.Configuration;

namespace Saito.Server.Hub;

internal enum HubState
{
    Off,
    Connecting,
    Connected,
}

/// <summary>The link's state, and its counts since start-up.</summary>
internal sealed record HubStatus(
    HubState State,
    Uri? Address,
    string[] Topics,
    string[] Watched,
    DateTimeOffset Since,
    string? Problem,
    long Connections,
    long Messages
);

/// <summary>The link to an outside broker. It has a connection for each use of messages, as a message does not say which filter it came by.</summary>
internal sealed partial class HubLink : BackgroundService, IUpstreamBacklog
{
    /// <summary>How long a broker is given to hand over its queue after the link comes up.</summary>
    private static readonly TimeSpan CatchUpTime = TimeSpan.FromMinutes(1);

    private readonly TimeProvider _clock;
    private readonly HubOptions[] _options;
    private readonly Subscription[] _subscriptions;
    private readonly DateTimeOffset _started;
    private readonly ILogger _log;

    public HubLink(Settings settings, IServiceProvider services, TimeProvider clock, ILogger<HubLink> log)
    {
        // One sender, so that the units announced on one connection hold on the others.
        var sender = Device.Link("(hub)");
        _options = HubOptions.From(settings);
        _clock = clock;
        _started = clock.GetUtcNow();
        _log = log;
        _subscriptions = Array.ConvertAll(_options, options =>
            ActivatorUtilities.CreateInstance<Subscription>(services, options, sender, settings.Zone())
        );
    }

    public HubStatus Status =>
        new(
            _options.Length == 0 ? HubState.Off
                : Array.TrueForAll(_subscriptions, one => one.IsUp) ? HubState.Connected
                : HubState.Connecting,
            _options.FirstOrDefault()?.Address,
            [.. _options.Where(options => options.Stores).SelectMany(options => options.Topics)],
            [.. _options.Where(options => !options.Stores).SelectMany(options => options.Topics)],
            _subscriptions.Select(one => one.Since).Append(_started).Max(),
            _subscriptions.Select(one => one.Problem).FirstOrDefault(problem => problem is not null),
            _subscriptions.Sum(one => one.Connections),
            _subscriptions.Sum(one => one.Messages)
        );

    public bool MayHoldMessages =>
        Status switch
        {
            { State: HubState.Connecting } => true,
            { State: HubState.Connected } link => _clock.GetUtcNow() - link.Since < CatchUpTime,
            _ => false,
        };

    protected override Task ExecuteAsync(CancellationToken stoppingToken)
    {
        if (_options is [{ Address: { Scheme: "mqtt", IsLoopback: false } plain }, ..])
        {
            LogPlain(_log, plain);
        }

        return Task.WhenAll(_subscriptions.Select(one => one.RunAsync(stoppingToken)));
    }

    [LoggerMessage(
        LogLevel.Warning,
        "The link to {Address} has no TLS: anyone on the network can read its password and readings."
    )]
    private static partial void LogPlain(ILogger log, Uri address);
}
