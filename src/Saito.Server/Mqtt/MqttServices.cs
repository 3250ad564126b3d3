using System.IO.Pipelines;
using System.Net.WebSockets;
using Saito.Pipeline.Ingest;
using Saito.Server.Hub;

namespace Saito.Server.Mqtt;

internal static class MqttServices
{
    public static IServiceCollection AddMqtt(this IServiceCollection services) =>
        services
            .AddSingleton<MqttListener>()
            .AddSingleton<HubLink>()
            .AddSingleton<IUpstreamBacklog>(provider => provider.GetRequiredService<HubLink>())
            .AddHostedService(provider => provider.GetRequiredService<HubLink>());

    /// <summary>Takes any WebSocket that asks for MQTT, whatever its path, as clients disagree on the default. It signs in with CONNECT.</summary>
    public static void UseMqttOverWebSockets(this WebApplication app)
    {
        var listener = app.Services.GetRequiredService<MqttListener>();
        app.UseWebSockets(new WebSocketOptions { KeepAliveInterval = TimeSpan.Zero });
        app.Use(
            (context, next) =>
                context.WebSockets.IsWebSocketRequest
                && context
                    .WebSockets.WebSocketRequestedProtocols.Where(name => name is "mqtt" or "mqttv3.1")
                    .MinBy(name => name.Length)
                    is { } protocol
                    ? ServeAsync(context, protocol, listener)
                    : next(context)
        );
    }

    private static async Task ServeAsync(HttpContext context, string protocol, MqttListener listener)
    {
        using var socket = await context.WebSockets.AcceptWebSocketAsync(protocol);
        await using var stream = WebSocketStream.Create(socket, WebSocketMessageType.Binary);

        // Cancelling a read would abort the WebSocket before DISCONNECT is sent, so reads go through a pipe.
        var received = new Pipe(
            new PipeOptions(
                pauseWriterThreshold: MqttConnection.BufferBytes,
                resumeWriterThreshold: MqttConnection.BufferBytes / 2
            )
        );
        var receiving = ReceiveAsync(socket, received.Writer);
        await listener.ServeAsync(received.Reader, PipeWriter.Create(stream), context.Abort);
        await received.Reader.CompleteAsync();
        using var patience = new CancellationTokenSource(TimeSpan.FromSeconds(1));
        await socket
            .CloseOutputAsync(WebSocketCloseStatus.NormalClosure, null, patience.Token)
            .ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
        await receiving.WaitAsync(patience.Token).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
    }

    /// <summary>Ends at a close frame or, as MQTT demands, at a text frame.</summary>
    private static async Task ReceiveAsync(WebSocket socket, PipeWriter received)
    {
        try
        {
            while (
                await socket.ReceiveAsync(received.GetMemory(), CancellationToken.None)
                    is { MessageType: WebSocketMessageType.Binary } frame
            )
            {
                received.Advance(frame.Count);
                if ((await received.FlushAsync()).IsCompleted)
                {
                    break;
                }
            }
        }
        catch (Exception error)
            when (error is WebSocketException or IOException or OperationCanceledException or ObjectDisposedException)
        {
            // The client has gone.
        }
        finally
        {
            await received.CompleteAsync();
        }
    }
}
