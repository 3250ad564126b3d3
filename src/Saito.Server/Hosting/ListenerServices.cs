using Microsoft.AspNetCore.Connections;
using Microsoft.AspNetCore.Server.Kestrel.Core;
using Saito.Pipeline.Journal;
using Saito.Server.Configuration;
using Saito.Server.Mqtt;

namespace Saito.Server.Hosting;

internal static class ListenerServices
{
    public static void AddListeners(this WebApplicationBuilder builder, Settings settings)
    {
        // After a restart every device connects at once, and each must find room in the queue.
        var backlog = Math.Min(settings.MaxConnections + 512, 16_384);
        builder
            .Services.AddSingleton<Listeners>()
            .AddHostedService(provider => provider.GetRequiredService<Listeners>());
        builder
            .WebHost.UseKestrelCore()
            .UseKestrelHttpsConfiguration()
            .UseSockets(sockets =>
            {
                sockets.MaxReadBufferSize = MqttConnection.BufferBytes;
                sockets.Backlog = backlog;
            });
        builder.Services.AddSingleton<IConnectionListenerFactory>(provider => new PullTransport(
            backlog,
            provider.GetRequiredService<JournalWriter>
        ));
        builder
            .Services.AddOptions<KestrelServerOptions>()
            .Configure<Listeners>((kestrel, listeners) => listeners.Configure(kestrel));
    }
}
