using System.Buffers;
using System.Diagnostics.CodeAnalysis;
using System.IO.Pipelines;
using System.Net.WebSockets;
using System.Threading.RateLimiting;
using MQTTnet.Packets;
using MQTTnet.Protocol;
using Saito.Pipeline;
using Saito.Pipeline.Devices;

namespace Saito.Server.Mqtt;

/// <summary>
/// One client's input, output and timing. Each turn takes every packet that has arrived, appends them to the journal
/// as one record, waits for the sync, and only then sends the answers, which are therefore in order.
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

    private const long Never = long.MaxValue;
    private const int Open = -1;
    private static readonly TimeSpan ConnectTime = TimeSpan.FromSeconds(10);
    private static readonly TimeSpan LargePacketTime = TimeSpan.FromSeconds(30);
    private static readonly TimeSpan FarewellTime = TimeSpan.FromSeconds(2);

    private readonly PacketCodec _codec = new();

    // Not the output pipe itself, which sends what it holds when the connection ends, synced or not.
    private readonly ArrayBufferWriter<byte> _answers = new(64);
    private readonly CancellationTokenSource _closing = new();
    private readonly TaskCompletionSource _detached = new(TaskCreationOptions.RunContinuationsAsynchronously);
    private Session? _session;
    private TimeSpan _keepAlive;
    private RateLimitLease? _largePacket;
    private bool _isDeaf;

    // Shared with the threads that close connections.
    private int _closeReason = Open;
    private long _deadline = Never;
    private long _abortAt = Never;

    public Device? Device { get; set; }

    /// <summary>When this connection displaced another with its client id, as a timestamp, or 0.</summary>
    public long TookOverAt { get; set; }

    /// <summary>Ends once the connection has let go of its session.</summary>
    public Task Detached => _detached.Task;

    public async Task RunAsync()
    {
        try
        {
            if (await SignInAsync() is { } conversation)
            {
                await ConverseAsync(conversation);
            }
        }
        catch (ProtocolException error) when (error.Reason == PacketCodec.UnknownVersion)
        {
            output.Write(Handshake.UnknownVersionAnswer);
        }
        catch (Exception error) when (error is ProtocolException || IsHangUp(error))
        {
            // A breach before sign-in gets no answer.
        }
        finally
        {
            _largePacket?.Dispose();
            if (_session is not null)
            {
                _session.Will = _closeReason == (int)MqttDisconnectReasonCode.NotAuthorized ? null : _session.Will;
                listener.Sessions.Detach(_session);
            }

            _detached.SetResult();
        }

        await SayFarewellAsync();
    }

    /// <summary>Ends the connection soon, from any thread. The first reason is the one that the client hears.</summary>
    public void Close(MqttDisconnectReasonCode reason)
    {
        if (Interlocked.CompareExchange(ref _closeReason, (int)reason, Open) == Open)
        {
            Volatile.Write(ref _abortAt, After(FarewellTime));
            _ = _closing.CancelAsync();
        }
    }

    public void CheckDeadline(long now)
    {
        if (now > Volatile.Read(ref _abortAt))
        {
            // The client does not even read.
            Volatile.Write(ref _abortAt, Never);
            abort();
        }
        else if (now > Volatile.Read(ref _deadline))
        {
            Close(MqttDisconnectReasonCode.KeepAliveTimeout);
        }
    }

    private async Task<Conversation?> SignInAsync()
    {
        _deadline = After(ConnectTime);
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

        _keepAlive = TimeSpan.FromSeconds(connect.KeepAlivePeriod * 1.5);
        _codec.MaxSendBytes = connect.MaximumPacketSize > 0 ? connect.MaximumPacketSize : uint.MaxValue;
        (var answer, _session) = await Handshake.RunAsync(connect, _codec.IsVersion5, this, listener);
        _codec.Write(answer, output);
        ExpectPacket();
        await output.FlushAsync();
        return _session is null ? null : new Conversation(_session, _codec, _answers);
    }

    private async Task ConverseAsync(Conversation conversation)
    {
        using var wake = _closing.Token.Register(input.CancelPendingRead);
        while (true)
        {
            var read = await input.ReadAsync();
            var last = _closeReason != Open;
            read = read.IsCanceled ? await ReadWhatHasArrivedAsync(read) : read;
            if (!listener.Journal.HasRoomFor(Device))
            {
                // The wait is the server's doing, so it does not count against the client.
                Volatile.Write(ref _deadline, Never);
                await listener.Journal.WaitForRoomAsync(Device, _closing.Token);
                ExpectPacket();
            }

            var turn = TakePackets(conversation, read.Buffer);
            if (_answers.WrittenCount > 0)
            {
                Volatile.Write(ref _deadline, Never);
                await (turn.Synced.IsCompleted ? turn.Synced : WaitForSyncAsync(turn.Synced));
                ExpectPacket();
                try
                {
                    _isDeaf = _isDeaf || (await output.WriteAsync(_answers.WrittenMemory)).IsCompleted;
                }
                catch (Exception error) when (IsHangUp(error))
                {
                    // What it sent before it left still counts, and may end with a DISCONNECT that drops its will.
                    _isDeaf = true;
                }

                _answers.ResetWrittenCount();
                conversation.AnswersSent();
            }

            if (conversation.HasEnded || turn.IsBroken || (turn.TookAll && (last || read.IsCompleted)))
            {
                return;
            }

            if (turn.AwaitedBytes > BufferBytes && _largePacket is null)
            {
                Volatile.Write(ref _deadline, Never);
                _largePacket = await listener.LargePackets.AcquireAsync(turn.AwaitedBytes, _closing.Token);
                ExpectPacket();
            }
        }
    }

    /// <summary>A cancelled read does not look at the socket, where the last packets of a connection may be waiting.</summary>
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

    // A sync takes a millisecond, so only a failing disk makes it worth being able to give up.
    private Task WaitForSyncAsync(Task synced) =>
        listener.Journal.Problem is null ? synced : synced.WaitAsync(_closing.Token);

    private Turn TakePackets(Conversation conversation, ReadOnlySequence<byte> buffer)
    {
        var intake = listener.Intake;
        var bytes = new SequenceReader<byte>(buffer);
        var (tookAll, isBroken, awaitedBytes) = (false, false, 0);
        Task synced;
        try
        {
            // A revoked device gets nothing more in, not even what has already arrived.
            isBroken = _closeReason == (int)MqttDisconnectReasonCode.NotAuthorized;
            while (!isBroken && !intake.IsFull && !conversation.HasEnded)
            {
                if (_codec.TryRead(ref bytes, Limits.PacketBytes, out var packetBytes) is not { } packet)
                {
                    (tookAll, awaitedBytes) = (true, packetBytes);
                    break;
                }

                conversation.Handle(packet, intake);
            }
        }
        catch (ProtocolException error)
        {
            isBroken = true;
            intake.Refuse(Device!, "", [], $"The connection was closed. {error.Message}");
            Close(error.Reason);
        }
        finally
        {
            synced = intake.Commit(Device);
        }

        if (bytes.Consumed > 0)
        {
            _largePacket?.Dispose();
            _largePacket = null;
            ExpectPacket();
        }

        input.AdvanceTo(bytes.Position, tookAll ? buffer.End : bytes.Position);
        return new Turn(synced, tookAll, isBroken, awaitedBytes);
    }

    private async Task SayFarewellAsync()
    {
        try
        {
            Volatile.Write(ref _abortAt, After(FarewellTime));
            if (_session is not null && _codec.IsVersion5 && _closeReason != Open)
            {
                _codec.Write(new MqttDisconnectPacket { ReasonCode = (MqttDisconnectReasonCode)_closeReason }, output);
            }

            await output.FlushAsync();
        }
        catch (Exception error) when (IsHangUp(error)) { }
    }

    private void ExpectPacket() =>
        Volatile.Write(
            ref _deadline,
            _largePacket is not null ? After(LargePacketTime)
                : _keepAlive > TimeSpan.Zero ? After(_keepAlive)
                : Never
        );

    private long After(TimeSpan time) =>
        listener.Clock.GetTimestamp() + (long)(time.TotalSeconds * listener.Clock.TimestampFrequency);

    // A WebSocket that was aborted says that it does not support writing.
    private static bool IsHangUp(Exception error) =>
        error
            is IOException
                or OperationCanceledException
                or WebSocketException
                or ObjectDisposedException
                or NotSupportedException;

    /// <param name="Synced">Ends when the turn's answers may be sent.</param>
    /// <param name="TookAll">Whether no whole packet is left.</param>
    /// <param name="IsBroken">Whether nothing more may be taken.</param>
    /// <param name="AwaitedBytes">The size of the packet that has begun to arrive.</param>
    private readonly record struct Turn(Task Synced, bool TookAll, bool IsBroken, int AwaitedBytes);
}
