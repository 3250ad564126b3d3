using System.Buffers.Binary;
using System.Diagnostics;
using System.Net;
using System.Net.Sockets;
using System.Text;
using MQTTnet.Formatter;
using MQTTnet.Packets;

namespace Saito.Harness;

/// <summary>Writes the payload of a connection's nth message and returns its length.</summary>
public delegate int PayloadWriter(int connection, long message, Span<byte> payload);

/// <summary>
/// Many MQTT 3.1.1 connections that publish at QoS 1, driven by one thread at very little cost, so that
/// a measurement on two cores is of the server. It checks that acknowledgements come in order.
/// </summary>
public sealed class Publishers : IDisposable
{
    private const int AckBytes = 4;
    private const byte PublishAtQos1 = 0x32;
    private const int PubAckHeader = 0x4002_0000;

    private readonly Dictionary<Socket, Link> _links = [];
    private readonly byte[] _out = new byte[4 << 20];
    private readonly byte[] _in = new byte[256 << 10];
    private readonly byte[] _payload = new byte[1 << 20];

    public Publishers(int port, IEnumerable<Account> accounts)
    {
        foreach (var account in accounts)
        {
            var socket = Connect(port, account, $"load-{_links.Count}");
            socket.Blocking = false;
            _links[socket] = new Link(_links.Count, socket, Encoding.UTF8.GetBytes($"saito/{account.Name}"));
        }
    }

    /// <summary>For each connection, how many of its messages have been acknowledged.</summary>
    public long[] Acknowledged => [.. _links.Values.Select(link => link.Acknowledged)];

    /// <summary>Milliseconds from each message to its acknowledgement, when sending at a set rate.</summary>
    public List<double> Latencies { get; } = [];

    public static Socket Connect(int port, Account account, string clientId)
    {
        var socket = new Socket(AddressFamily.InterNetwork, SocketType.Stream, ProtocolType.Tcp)
        {
            NoDelay = true,
            ReceiveTimeout = 30_000,
        };
        socket.Connect(IPAddress.Loopback, port);
        Send(
            socket,
            new MqttConnectPacket
            {
                ClientId = clientId,
                CleanSession = true,
                Username = account.Name,
                Password = Encoding.UTF8.GetBytes(account.Token),
            }
        );
        var answer = new byte[4];
        return socket.Receive(answer) == 4 && answer is [0x20, 2, 0, 0]
            ? socket
            : throw new IOException($"{account.Name} was refused: {Convert.ToHexString(answer)}");
    }

    public static void Send(Socket socket, MqttPacket packet) =>
        socket.Send(
            new MqttPacketFormatterAdapter(MqttProtocolVersion.V311, new MqttBufferWriter(256, 65535))
                .Encode(packet)
                .Join()
        );

    /// <summary>
    /// Keeps <paramref name="window"/> messages in flight on each connection, or sends <paramref name="perSecond"/> on
    /// each. After <paramref name="stop"/> it waits up to <paramref name="drain"/> for the rest. False if a connection
    /// broke.
    /// </summary>
    public bool Run(
        PayloadWriter write,
        int window,
        CancellationToken stop,
        double perSecond = 0,
        TimeSpan? drain = null
    )
    {
        var watch = Stopwatch.StartNew();
        var isStopping = false;
        var stoppedAt = TimeSpan.Zero;
        var readable = new List<Socket>();
        var first = Acknowledged;
        try
        {
            while (true)
            {
                if (stop.IsCancellationRequested && !isStopping)
                {
                    isStopping = true;
                    stoppedAt = watch.Elapsed;
                }

                readable.Clear();
                var seconds = watch.Elapsed.TotalSeconds;
                foreach (var link in _links.Values)
                {
                    var due = long.MaxValue;
                    if (perSecond > 0)
                    {
                        // The connections take turns, so that their messages are spread evenly over time.
                        var headStart = (double)link.Number / _links.Count;
                        due = first[link.Number] + (long)((seconds * perSecond) + headStart);
                    }

                    var end = isStopping ? 0 : Math.Min(due, link.Acknowledged + window);
                    SendUpTo(link, end, write, timed: perSecond > 0);
                    if (link.Sent > link.Acknowledged)
                    {
                        readable.Add(link.Socket);
                    }
                }

                if (isStopping && (readable.Count == 0 || watch.Elapsed - stoppedAt > (drain ?? Wait.HangTimeout)))
                {
                    return true;
                }

                if (readable.Count == 0)
                {
                    Thread.Sleep(1);
                    continue;
                }

                Socket.Select(readable, null, null, 1_000);
                if (!readable.TrueForAll(socket => ReceiveAcks(_links[socket])))
                {
                    return false;
                }
            }
        }
        catch (SocketException)
        {
            return false;
        }
    }

    public void Dispose()
    {
        foreach (var socket in _links.Keys)
        {
            socket.Dispose();
        }
    }

    private static ushort PacketId(long message) => (ushort)((message % ushort.MaxValue) + 1);

    private void SendUpTo(Link link, long end, PayloadWriter write, bool timed)
    {
        var length = link.Unsent.Length;
        link.Unsent.CopyTo(_out, 0);
        for (; link.Sent < end && length < _out.Length / 2; link.Sent++)
        {
            var payload = _payload.AsSpan(0, write(link.Number, link.Sent, _payload));
            _out[length++] = PublishAtQos1;

            // The remaining length, seven bits to a byte.
            for (var rest = 4 + link.Topic.Length + payload.Length; rest > 0; rest >>= 7)
            {
                _out[length++] = (byte)((rest & 0x7F) | (rest > 0x7F ? 0x80 : 0));
            }

            var body = _out.AsSpan(length);
            BinaryPrimitives.WriteUInt16BigEndian(body, (ushort)link.Topic.Length);
            link.Topic.CopyTo(body[2..]);
            BinaryPrimitives.WriteUInt16BigEndian(body[(2 + link.Topic.Length)..], PacketId(link.Sent));
            payload.CopyTo(body[(4 + link.Topic.Length)..]);
            length += 4 + link.Topic.Length + payload.Length;
            if (timed)
            {
                link.SentAt.Enqueue(Stopwatch.GetTimestamp());
            }
        }

        if (length > 0)
        {
            var sent = link.Socket.Send(_out.AsSpan(0, length), SocketFlags.None, out var error);
            link.Unsent = error is SocketError.Success or SocketError.WouldBlock
                ? _out[sent..length]
                : throw new SocketException((int)error);
        }
    }

    private bool ReceiveAcks(Link link)
    {
        link.PartOfAck.CopyTo(_in, 0);
        var received = link.Socket.Receive(_in.AsSpan(link.PartOfAck.Length));
        var acks = _in.AsSpan(0, link.PartOfAck.Length + received);
        for (; acks.Length >= AckBytes; acks = acks[AckBytes..])
        {
            if (BinaryPrimitives.ReadInt32BigEndian(acks) != (PubAckHeader | PacketId(link.Acknowledged++)))
            {
                throw new InvalidDataException(
                    $"Expected the next PUBACK, and got {Convert.ToHexString(acks[..AckBytes])}."
                );
            }

            if (link.SentAt.TryDequeue(out var sentAt))
            {
                Latencies.Add(Stopwatch.GetElapsedTime(sentAt).TotalMilliseconds);
            }
        }

        link.PartOfAck = acks.ToArray();
        return received > 0;
    }

    private sealed record Link(int Number, Socket Socket, byte[] Topic)
    {
        public long Sent { get; set; }

        public long Acknowledged { get; set; }

        public byte[] Unsent { get; set; } = [];

        public byte[] PartOfAck { get; set; } = [];

        public Queue<long> SentAt { get; } = new();
    }
}
