using System.Net;
using Microsoft.AspNetCore.Connections;
using Microsoft.AspNetCore.Server.Kestrel.Core;
using Saito.Pipeline;
using Saito.Pipeline.Journal;
using Saito.Server.Access;
using Saito.Server.Configuration;
using Saito.Server.Mqtt;

namespace Saito.Server.Hosting;

/// <summary>The server's ports. Once they are open, it tells the admin and the commands where they are.</summary>
internal sealed partial class Listeners(Settings settings, ILogger<Listeners> log) : IHostedLifecycleService
{
    private ServerCertificate? _certificate;
    private ListenOptions? _http;
    private ListenOptions? _mqtt;
    private ListenOptions? _plainMqtt;

    /// <summary>Null without TLS.</summary>
    public DateTimeOffset? CertificateExpiry => _certificate?.Certificate.NotAfter;

    public void Configure(KestrelServerOptions kestrel)
    {
        var address = settings.Address();
        _certificate = settings.UsesTls() ? ServerCertificate.For(settings) : null;
        kestrel.AddServerHeader = false;
        kestrel.Limits.MaxRequestBodySize = Limits.PacketBytes;
        kestrel.Limits.MaxConcurrentConnections = settings.MaxConnections + 1_000;
        kestrel.Listen(address, settings.HttpPort, port => Secure(_http = port));
        kestrel.Listen(new PullTransport.Port(address, settings.MqttPort), port =>
        {
            // Otherwise TLS would offer only HTTP's protocol names, and turn away the clients that ask for "mqtt".
            port.Protocols = HttpProtocols.None;
            Secure(_mqtt = port).UseConnectionHandler<MqttListener>();
        });
        if (settings.PlainMqttPort is { } plain)
        {
            kestrel.Listen(new PullTransport.Port(address, plain), port =>
                (_plainMqtt = port).UseConnectionHandler<MqttListener>()
            );
        }
    }

    public Task StartedAsync(CancellationToken cancellationToken)
    {
        var address = settings.Address();
        var local =
            address.Equals(IPAddress.Any) ? IPAddress.Loopback
            : address.Equals(IPAddress.IPv6Any) ? IPAddress.IPv6Loopback
            : address;
        var secure = _certificate is null ? "" : "s";
        var where = new ServerAddress(
            new Uri($"http{secure}://{new IPEndPoint(local, _http!.IPEndPoint!.Port)}"),
            new Uri($"mqtt{secure}://{new IPEndPoint(local, _mqtt!.IPEndPoint!.Port)}"),
            _plainMqtt?.IPEndPoint!.Port,
            _certificate?.Fingerprint,
            settings.ArchiveFolder()
        );
        where.Save(settings.Data);
        LogReady(log, $"http{secure}://{_http.IPEndPoint}", $"mqtt{secure}://{_mqtt.IPEndPoint}", settings.Data);
        if (_certificate?.AuthorityPath is { } authority)
        {
            LogOwnCertificate(log, authority);
        }

        if (where.PlainMqttPort is { } plain)
        {
            LogPlain(log, plain);
        }

        return Task.CompletedTask;
    }

    public Task StartingAsync(CancellationToken cancellationToken) => Task.CompletedTask;

    public Task StartAsync(CancellationToken cancellationToken) => Task.CompletedTask;

    public Task StoppingAsync(CancellationToken cancellationToken) => Task.CompletedTask;

    public Task StopAsync(CancellationToken cancellationToken) => Task.CompletedTask;

    public Task StoppedAsync(CancellationToken cancellationToken) => Task.CompletedTask;

    private ListenOptions Secure(ListenOptions port) =>
        _certificate is null
            ? port
            : port.UseHttps(tls =>
            {
                (tls.ServerCertificate, tls.ServerCertificateChain) = (_certificate.Certificate, _certificate.Chain);
            });

    [LoggerMessage(
        LogLevel.Information,
        "Saito is ready at {Http} and {Mqtt}, with its data in {Data}. Add a device with: saito device add NAME"
    )]
    private static partial void LogReady(ILogger log, string http, string mqtt, string data);

    [LoggerMessage(
        LogLevel.Information,
        "TLS uses a certificate that Saito made. To trust it, copy {Authority} to each device as its CA file "
            + "(mosquitto_pub --cafile), and import it as a root certificate where a browser runs. To use your own, give --certificate."
    )]
    private static partial void LogOwnCertificate(ILogger log, string authority);

    [LoggerMessage(
        LogLevel.Warning,
        "Port {Port} takes plain MQTT: anyone on the network can read the tokens and readings sent there."
    )]
    private static partial void LogPlain(ILogger log, int port);
}

internal static class ListenerServices
{
    public static void AddListeners(this WebApplicationBuilder builder, Settings settings)
    {
        var backlog = Math.Min(settings.MaxConnections + 512, 16_384);
        builder
            .Services.AddSingleton<Listeners>()
            .AddHostedService(provider => provider.GetRequiredService<Listeners>());
        builder
            .WebHost.UseKestrelCore()
            .UseKestrelHttpsConfiguration()
            .UseSockets(sockets =>
                (sockets.MaxReadBufferSize, sockets.Backlog) = (MqttConnection.BufferBytes, backlog)
            );
        builder.Services.AddSingleton<IConnectionListenerFactory>(provider => new PullTransport(
            backlog,
            provider.GetRequiredService<JournalWriter>
        ));
        builder
            .Services.AddOptions<KestrelServerOptions>()
            .Configure<Listeners>((kestrel, listeners) => listeners.Configure(kestrel));
    }
}
