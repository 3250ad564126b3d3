using System.IO.Pipelines;
using System.Net;
using System.Net.Sockets;
using Microsoft.AspNetCore.Connections;
using Microsoft.AspNetCore.Server.Kestrel.Transport.Sockets;
using Saito.Pipeline.Journal;

namespace Saito.Server.Mqtt;

/// <summary>
/// Kestrel's sockets for the MQTT ports, read only when the connection asks. The stock transport reads ahead into a
/// pipe, which costs a buffer for each waiting connection and two hand-overs for each message. Here, unread data stays
/// in the socket and holds the sender back.
/// </summary>
/// <param name="backlog">How many connections may wait to be accepted.</param>
/// <param name="journal">
/// Asked for only on binding, so that a mistaken setting is reported before the journal is opened.
/// </param>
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
        private static readonly TimeSpan RetryDelay = TimeSpan.FromMilliseconds(10);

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
                    await Task.Delay(RetryDelay, cancellationToken);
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

    /// <summary>
    /// A pipe reader waits with a zero-byte read before it rents a buffer. This stream also queues for the journal
    /// during that read, so that thousands of busy connections can wait without a buffer each.
    /// </summary>
    private sealed class PacedStream(Socket socket, JournalWriter journal) : NetworkStream(socket, ownsSocket: true)
    {
        public override ValueTask<int> ReadAsync(Memory<byte> buffer, CancellationToken cancellationToken = default) =>
            buffer.IsEmpty ? WaitForDataAndJournalAsync(cancellationToken) : base.ReadAsync(buffer, cancellationToken);

        private async ValueTask<int> WaitForDataAndJournalAsync(CancellationToken cancel)
        {
            var bytesRead = await base.ReadAsync(Memory<byte>.Empty, cancel);
            await journal.QueueForSyncAsync(cancel);
            return bytesRead;
        }
    }

    private sealed class Connection : DefaultConnectionContext, IDuplexPipe
    {
        private static readonly StreamPipeReaderOptions ReaderOptions = new(
            bufferSize: MqttConnection.BufferBytes,
            leaveOpen: true,
            useZeroByteReads: true
        );
        private static readonly StreamPipeWriterOptions WriterOptions = new(leaveOpen: true);

        private readonly NetworkStream _stream;

        public Connection(NetworkStream stream)
        {
            _stream = stream;
            _stream.Socket.NoDelay = true;
            Input = PipeReader.Create(_stream, ReaderOptions);
            Output = PipeWriter.Create(_stream, WriterOptions);
            Transport = this;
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
