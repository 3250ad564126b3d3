using System.Buffers;
using System.Collections.Concurrent;
using System.Net;
using System.Net.NetworkInformation;
using MimeKit;
using SmtpServer;
using SmtpServer.Protocol;
using SmtpServer.Storage;

namespace Saito.Harness;

/// <summary>A real SMTP server on loopback.</summary>
public sealed class Mailbox : MessageStore
{
    public int Port { get; } = Ports.Free();

    public ConcurrentQueue<string> Taken { get; } = [];

    public SmtpResponse Answer { get; set; } = SmtpResponse.Ok;

    public Action? OnMessage { get; set; }

    public void Start(CancellationToken stop)
    {
        var services = new SmtpServer.ComponentModel.ServiceProvider();
        services.Add(this);
        var options = new SmtpServerOptionsBuilder()
            .ServerName("localhost")
            .Endpoint(endpoint => endpoint.Endpoint(new IPEndPoint(IPAddress.Loopback, Port)))
            .Build();
        _ = new SmtpServer.SmtpServer(options, services).StartAsync(stop);
        Wait.UntilAsync(() =>
                IPGlobalProperties
                    .GetIPGlobalProperties()
                    .GetActiveTcpListeners()
                    .Any(listener => listener.Port == Port)
            )
            .Wait(stop);
    }

    public override Task<SmtpResponse> SaveAsync(
        ISessionContext context,
        IMessageTransaction transaction,
        ReadOnlySequence<byte> buffer,
        CancellationToken cancellationToken
    )
    {
        using var message = MimeMessage.Load(new MemoryStream(buffer.ToArray()), cancellationToken);
        OnMessage?.Invoke();
        if (Answer == SmtpResponse.Ok)
        {
            Taken.Enqueue($"{message.To}: {message.Subject}");
        }

        return Task.FromResult(Answer);
    }
}
