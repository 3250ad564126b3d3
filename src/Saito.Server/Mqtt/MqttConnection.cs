using System.Buffers;
using System.Diagnostics.CodeAnalysis;
using System.IO.Pipelines;
using System.Net.WebSockets;
using System.Runtime.CompilerServices;
using System.Threading.RateLimiting;
using MQTTnet.Packets;
using MQTTnet.Protocol;
using Saito.Pipeline;
using Saito.Pipeline.Devices;

namespace Saito.Server.Mqtt;

/// <summary>
/// One client's input, output and timeouts. It works in batches: it reads every packet that has arrived, appends them
/// to the journal as one record, waits for the sync, and only then sends the responses, which are therefore in order.
/// While the journal holds a record back, its responses wait and reading goes on, so that the watchers see it all.
/// </summary>
[SuppressMessage(
    "Design",
    "CA1001",
    Justification = "The token source has no timer, and a late Close must still be able to cancel it."
)]
internal sealed class MqttConnection(MqttListener listener, PipeReader input, PipeWriter output, Action abort)
{
    /// <summary>What a connection may buffer without drawing on <see cref="MqttListener.LargePackets"/>.</summary>
    public const int BufferBytes = 32 << 10;

    // The first byte of a packet has its type and, for a PUBLISH, its QoS.
    private const byte PingRequestByte = 0xC0;
    private const byte TypeAndQosMask = 0xF6;
    private const byte PublishAtQos0 = 0x30;

    private const long Never = long.MaxValue;
    private const int NotClosed = -1;

    // MQTT has the server wait for one and a half times the client's keep-alive period.
    private const double KeepAliveGraceFactor = 1.5;
    private static readonly TimeSpan ConnectTimeout = TimeSpan.FromSeconds(10);
    private static readonly TimeSpan LargePacketTimeout = TimeSpan.FromSeconds(30);
    private static readonly TimeSpan OverflowPause = TimeSpan.FromMilliseconds(20);
    private static readonly TimeSpan CloseTimeout = TimeSpan.FromSeconds(2);

    private readonly PacketCodec _codec = new();

    // Responses wait here for the sync. The output pipe would send whatever it holds when the connection ends, synced
    // or not.
    private readonly ArrayBufferWriter<byte> _responses = new(64);
    private readonly CancellationTokenSource _closing = new();
    private readonly TaskCompletionSource _detached = new(TaskCreationOptions.RunContinuationsAsynchronously);
    private Task _responsesSynced = Task.CompletedTask;
    private Session? _session;
    private TimeSpan _keepAlive;
    private RateLimitLease? _largePacketLease;
    private bool _isOutputClosed;

    // Shared with the threads that close connections.
    private int _closeReason = NotClosed;
    private long _deadline = Never;
    private long _abortAt = Never;

    public Device? Device { get; set; }

    /// <summary>When this connection displaced another with its client id, as a timestamp, or 0.</summary>
    public long TookOverAt { get; set; }

    /// <summary>Ends once the connection has let go of its session.</summary>
    public Task Detached => _detached.Task;

    private bool IsRevoked => _closeReason == (int)MqttDisconnectReasonCode.NotAuthorized;

    public async Task RunAsync()
    {
        try
        {
            if (await SignInAsync() is { } handler)
            {
                await ReceiveAsync(handler);
            }
        }
        catch (ProtocolException error) when (error.Reason == PacketCodec.UnknownVersion)
        {
            output.Write(Handshake.UnknownVersionResponse);
        }
        catch (Exception error) when (error is ProtocolException || IsDisconnection(error))
        {
            // A protocol error before sign-in gets no response.
        }
        finally
        {
            _largePacketLease?.Dispose();
            if (_session is not null)
            {
                if (IsRevoked)
                {
                    _session.Will = null;
                }
                listener.Sessions.Detach(_session);
            }

            _detached.SetResult();
        }

        await SendDisconnectAsync();
    }

    /// <summary>Ends the connection soon, from any thread. The first reason is the one sent to the client.</summary>
    public void Close(MqttDisconnectReasonCode reason)
    {
        if (Interlocked.CompareExchange(ref _closeReason, (int)reason, NotClosed) == NotClosed)
        {
            Volatile.Write(ref _abortAt, TimestampAfter(CloseTimeout));
            _ = _closing.CancelAsync();
        }
    }

    public void CheckDeadline(long now)
    {
        if (now > Volatile.Read(ref _abortAt))
        {
            // The connection was told to close and has not, because the client is not reading.
            Volatile.Write(ref _abortAt, Never);
            abort();
        }
        else if (now > Volatile.Read(ref _deadline))
        {
            Close(MqttDisconnectReasonCode.KeepAliveTimeout);
        }
    }

    private async Task<PacketHandler?> SignInAsync()
    {
        _deadline = TimestampAfter(ConnectTimeout);
        MqttConnectPacket? connect = null;
        while (connect is null)
        {
            var read = await input.ReadAsync(_closing.Token);
            var bytes = new SequenceReader<byte>(read.Buffer);
            connect = (MqttConnectPacket?)_codec.TryRead(ref bytes, Handshake.MaxConnectBytes, out _);
            input.AdvanceTo(bytes.Position, connect is null ? read.Buffer.End : bytes.Position);
            if (connect is null && read.IsCompleted)
            {
                return null;
            }
        }

        _keepAlive = TimeSpan.FromSeconds(connect.KeepAlivePeriod * KeepAliveGraceFactor);
        _codec.MaxSendBytes = connect.MaximumPacketSize > 0 ? connect.MaximumPacketSize : uint.MaxValue;
        (var response, _session) = await Handshake.RunAsync(connect, _codec.IsVersion5, this, listener);
        _codec.Write(response, output);
        RestartDeadline();
        await output.FlushAsync();
        return _session is null ? null : new PacketHandler(_session, _codec, _responses);
    }

    private async Task ReceiveAsync(PacketHandler handler)
    {
        using var wakeOnClose = _closing.Token.Register(input.CancelPendingRead);
        while (true)
        {
            var read = _responses.WrittenCount == 0 ? await input.ReadAsync() : await ReadWhileHeldAsync(handler);
            var isClosing = _closeReason != NotClosed;
            if (read.IsCanceled)
            {
                read = await ReadWhatHasArrivedAsync(read);
            }

            var isOverflowing = !listener.Journal.HasRoomFor(Device) && !await WaitForRoomAsync();
            var earlierResponseBytes = _responses.WrittenCount;
            var batch = HandlePackets(handler, read.Buffer, isOverflowing);
            if (_responses.WrittenCount > earlierResponseBytes)
            {
                _responsesSynced = batch.Synced;
            }

            if (_responses.WrittenCount > 0 || handler.HasUnansweredPings)
            {
                await WaitForSyncAsync(batch.Synced);
                await RespondAsync(handler);
            }

            var isInputOver = batch.IsDrained && (isClosing || read.IsCompleted);
            if (handler.HasEnded || batch.MustClose || isInputOver)
            {
                return;
            }

            if (batch.PendingPacketBytes > BufferBytes && _largePacketLease is null)
            {
                SuspendDeadline();
                _largePacketLease = await listener.LargePackets.AcquireAsync(batch.PendingPacketBytes, _closing.Token);
                RestartDeadline();
            }
        }
    }

    /// <summary>
    /// A cancelled read does not look at the socket, where the last packets of a connection may be waiting.
    /// </summary>
    private ValueTask<ReadResult> ReadWhatHasArrivedAsync(ReadResult cancelled)
    {
        input.AdvanceTo(cancelled.Buffer.Start, cancelled.Buffer.End);
        var reading = input.ReadAsync();
        if (!reading.IsCompleted)
        {
            input.CancelPendingRead();
        }

        return reading;
    }

    /// <summary>Reads on, and sends the held responses as soon as they are due.</summary>
    private async Task<ReadResult> ReadWhileHeldAsync(PacketHandler handler)
    {
        var reading = input.ReadAsync().AsTask();
        await Task.WhenAny(reading, _responsesSynced);
        await RespondAsync(handler);
        return await reading;
    }

    /// <returns>False if there is still no room, and it is time to watch what cannot be stored.</returns>
    private async Task<bool> WaitForRoomAsync()
    {
        // The wait is the server's doing, so it does not count against the client.
        SuspendDeadline();
        var journal = listener.Journal;
        await journal.WaitUntilAsync(
            () => journal.HasRoomFor(Device) || journal.IsOverflowing(Device!),
            _closing.Token
        );
        var isOverflowing = journal.IsOverflowing(Device!);
        if (isOverflowing)
        {
            // This keeps a flood from taking the processor.
            await Task.Delay(OverflowPause, _closing.Token);
        }

        RestartDeadline();
        return !isOverflowing;
    }

    /// <summary>Waits for a working disk, but not for a journal that is holding this client back.</summary>
    [AsyncMethodBuilder(typeof(PoolingAsyncValueTaskMethodBuilder))]
    private async ValueTask WaitForSyncAsync(Task synced)
    {
        SuspendDeadline();
        while (!synced.IsCompleted && !listener.Journal.IsHoldingBack(Device!))
        {
            await listener.Syncs.WaitBrieflyAsync(synced).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
        }

        // Held responses have a bound too.
        if (_responses.WrittenCount > BufferBytes)
        {
            await _responsesSynced.WaitAsync(_closing.Token);
        }
    }

    /// <summary>Answers pings, and sends the other responses if all that they acknowledge is on disk.</summary>
    private async ValueTask RespondAsync(PacketHandler handler)
    {
        var isSynced = _responsesSynced.IsCompleted;
        if (isSynced)
        {
            // It throws if the journal stopped before the sync.
            await _responsesSynced;
        }

        RestartDeadline();
        try
        {
            if (!_isOutputClosed)
            {
                handler.WriteResponses(output, isSynced);
                _isOutputClosed = (await output.FlushAsync()).IsCompleted;
            }
        }
        catch (Exception error) when (IsDisconnection(error))
        {
            // Keep reading. What the client sent before it left still counts, and may end with a DISCONNECT
            // that cancels its will.
            _isOutputClosed = true;
        }

        handler.ForgetPings();
        if (isSynced)
        {
            _responses.ResetWrittenCount();
            handler.ResponsesSent();
        }
    }

    private Batch HandlePackets(PacketHandler handler, ReadOnlySequence<byte> buffer, bool isOverflowing)
    {
        var intake = isOverflowing ? listener.WatchOnly.Intake : listener.Intake;
        var bytes = new SequenceReader<byte>(buffer);
        var isDrained = false;
        var mustClose = false;
        var pendingPacketBytes = 0;
        var synced = Task.CompletedTask;
        try
        {
            // A revoked device gets nothing more in, not even what has already arrived.
            mustClose = IsRevoked;
            while (!mustClose && !intake.IsFull && !handler.HasEnded)
            {
                if (isOverflowing && bytes.TryPeek(out var firstByte) && !NeedsNoJournal(firstByte))
                {
                    break;
                }

                var packet = _codec.TryRead(ref bytes, Limits.PacketBytes, out var packetBytes);
                if (packet is null)
                {
                    isDrained = true;
                    pendingPacketBytes = packetBytes;
                    break;
                }

                handler.Handle(packet, intake);
            }
        }
        catch (ProtocolException error)
        {
            mustClose = true;
            intake.Refuse(Device!, "", [], $"The connection was closed. {error.Message}");
            Close(error.Reason);
        }
        finally
        {
            if (isOverflowing)
            {
                listener.WatchOnly.Commit();
            }
            else
            {
                synced = intake.Commit(Device);
            }
        }

        if (bytes.Consumed > 0)
        {
            _largePacketLease?.Dispose();
            _largePacketLease = null;
            RestartDeadline();
        }

        input.AdvanceTo(bytes.Position, isDrained ? buffer.End : bytes.Position);
        return new Batch(synced, isDrained, mustClose, pendingPacketBytes);
    }

    private static bool NeedsNoJournal(byte firstByte) =>
        firstByte == PingRequestByte || (firstByte & TypeAndQosMask) == PublishAtQos0;

    private async Task SendDisconnectAsync()
    {
        try
        {
            Volatile.Write(ref _abortAt, TimestampAfter(CloseTimeout));
            if (_session is not null && _codec.IsVersion5 && _closeReason != NotClosed)
            {
                _codec.Write(new MqttDisconnectPacket { ReasonCode = (MqttDisconnectReasonCode)_closeReason }, output);
            }

            await output.FlushAsync();
        }
        catch (Exception error) when (IsDisconnection(error))
        {
            // The client has gone, so there is nobody left to tell.
        }
    }

    private void SuspendDeadline() => Volatile.Write(ref _deadline, Never);

    /// <summary>Starts the time within which the client's next packet must arrive.</summary>
    private void RestartDeadline()
    {
        // A client that waits for a held response may be silent, and that is the server's doing.
        var keepAlive = _responsesSynced.IsCompleted ? _keepAlive : TimeSpan.Zero;
        var timeout = _largePacketLease is null ? keepAlive : LargePacketTimeout;
        Volatile.Write(ref _deadline, timeout > TimeSpan.Zero ? TimestampAfter(timeout) : Never);
    }

    private long TimestampAfter(TimeSpan time) =>
        listener.Clock.GetTimestamp() + (long)(time.TotalSeconds * listener.Clock.TimestampFrequency);

    // A WebSocket that was aborted says that it does not support writing.
    private static bool IsDisconnection(Exception error) =>
        error
            is IOException
                or OperationCanceledException
                or WebSocketException
                or ObjectDisposedException
                or NotSupportedException;

    /// <param name="Synced">Completes when the batch's responses may be sent.</param>
    /// <param name="IsDrained">Whether no whole packet is left in the buffer.</param>
    /// <param name="MustClose">Whether the client broke the protocol or its token was revoked.</param>
    /// <param name="PendingPacketBytes">The size of a packet that has only partly arrived.</param>
    private readonly record struct Batch(Task Synced, bool IsDrained, bool MustClose, int PendingPacketBytes);
}
