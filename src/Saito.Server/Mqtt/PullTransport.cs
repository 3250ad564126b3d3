using System.IO.Pipelines;
using System.Net;
using System.Net.Sockets;
using Microsoft.AspNetCore.Connections;
using Microsoft.AspNetCore.Server.Kestrel.Transport.Sockets;
using Saito.Pipeline.Journal;

namespace Saito.Server.Mqtt;

/// <summary>
/// Kestrel's sockets for the MQTT ports, read only when the connection asks. The stock transport reads ahead into a pipe, which
/// costs a buffer for each waiting connection and two hand-overs for each message. Here, what waits does so in the sender.
/// </summary>
/// <param name="backlog">How many connections may wait to be accepted.</param>
/// <param name="journal">Asked for only on binding, so that a mistaken setting is reported before the journal is opened.</param>
internal sealed class PullTransport(int backlog, Func<JournalWriter> journal)
    : IConnectionListenerFactory,
        IConnectionListenerFactorySelector
{
    /// <summary>An address that this transport serves.</summary>
    public sealed class Port(IPAddress address, int port) : IPEndPoint(address, port);

    public bool CanBind(EndPoint endpoint) => endpoint is Port;

    public ValueTask<IConnectionListener> BindAsync(EndPoint endpoint, CancellationToken cancellationToken = default)
    {
        try
        {
            var socket = SocketTransportOptions.CreateDefaultBoundListenSocket(endpoint);
            socket.Listen(backlog);
            return new(new Listener(socket, journal()));
        }
        catch (SocketException error) when (error.SocketErrorCode == SocketError.AddressAlreadyInUse)
        {
            throw new AddressInUseException(error.Message, error);
        }
    }

    private sealed class Listener(Socket socket, JournalWriter journal) : IConnectionListener
    {
        private static readonly TimeSpan RetryPause = TimeSpan.FromMilliseconds(10);

        public EndPoint EndPoint { get; } = socket.LocalEndPoint!;

        public async ValueTask<ConnectionContext?> AcceptAsync(CancellationToken cancellationToken = default)
        {
            while (true)
            {
                try
                {
                    return new Connection(new PacedStream(await socket.AcceptAsync(cancellationToken), journal));
                }
                catch (Exception error)
                    when (error
                            is ObjectDisposedException
                                or SocketException { SocketErrorCode: SocketError.OperationAborted }
                    )
                {
                    return null;
                }
                catch (SocketException)
                {
                    // The client has left already, or the process is out of handles for now.
                    await Task.Delay(RetryPause, cancellationToken);
                }
            }
        }

        public ValueTask UnbindAsync(CancellationToken cancellationToken = default) => DisposeAsync();

        public ValueTask DisposeAsync()
        {
            socket.Dispose();
            return default;
        }
    }

    /// <summary>A reader waits with an empty read before it takes a buffer. Held there, thousands of busy connections queue for the journal without one each.</summary>
    private sealed class PacedStream(Socket socket, JournalWriter journal) : NetworkStream(socket, ownsSocket: true)
    {
        public override ValueTask<int> ReadAsync(Memory<byte> buffer, CancellationToken cancellationToken = default) =>
            buffer.IsEmpty ? WaitForTurnAsync(cancellationToken) : base.ReadAsync(buffer, cancellationToken);

        private async ValueTask<int> WaitForTurnAsync(CancellationToken cancel)
        {
            var none = await base.ReadAsync(Memory<byte>.Empty, cancel);
            await journal.QueueForSyncAsync(cancel);
            return none;
        }
    }

    private sealed class Connection : DefaultConnectionContext, IDuplexPipe
    {
        private static readonly StreamPipeReaderOptions Reading = new(
            bufferSize: MqttConnection.BufferBytes,
            leaveOpen: true,
            useZeroByteReads: true
        );
        private static readonly StreamPipeWriterOptions Writing = new(leaveOpen: true);

        private readonly NetworkStream _stream;

        public Connection(NetworkStream stream)
        {
            _stream = stream;
            _stream.Socket.NoDelay = true;
            (Input, Output, Transport) = (
                PipeReader.Create(_stream, Reading),
                PipeWriter.Create(_stream, Writing),
                this
            );
        }

        public PipeReader Input { get; }

        public PipeWriter Output { get; }

        public override void Abort(ConnectionAbortedException abortReason) => _stream.Dispose();

        public override async ValueTask DisposeAsync()
        {
            await _stream.DisposeAsync();

            // With an error, the writer gives back its buffers and sends nothing.
            await Output.CompleteAsync(new ConnectionAbortedException());
            await base.DisposeAsync();
        }
    }
}
