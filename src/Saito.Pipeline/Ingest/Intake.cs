using System.Buffers;
using System.Runtime.InteropServices;
using System.Text;
using Saito.Pipeline.Devices;
using Saito.Pipeline.Journal;
using Saito.Pipeline.Payloads;
using Saito.Storage;

namespace Saito.Pipeline.Ingest;

/// <summary>
/// The way in: decodes messages and appends them to the journal as one record. An intake belongs to one thread,
/// from the first <see cref="Accept"/> to <see cref="Commit"/>, with no await in between.
/// </summary>
public sealed class Intake
{
    private const string Prefix = "saito/";
    private const int RecordRows = 32_768;
    private const int RecordRejects = 256;

    private readonly JournalWriter _journal;
    private readonly DeviceDirectory _directory;
    private readonly TimeProvider _clock;
    private readonly IReadingWatcher[] _watchers;
    private readonly Record _record = new();
    private readonly Message _message;
    private readonly ArrayBufferWriter<byte> _bytes = new();
    private long _receivedAt;

    public Intake(JournalWriter journal, DeviceDirectory directory, TimeProvider clock, TimeZoneInfo zone, IEnumerable<IReadingWatcher> watchers)
    {
        (_journal, _directory, _clock, _watchers) = (journal, directory, clock, [.. watchers]);
        _message = new Message(_record, directory, zone);
    }

    /// <summary>Whether to commit before accepting more, which keeps a record's memory small.</summary>
    public bool IsFull => _record.Rows.Count >= RecordRows || _record.Rejects.Count >= RecordRejects;

    /// <summary>Takes any message. What cannot be used becomes a reject. False if the sender may not publish on the topic.</summary>
    public bool Accept(Device sender, ReadOnlySpan<char> topic, ReadOnlySpan<byte> payload)
    {
        if (_receivedAt == 0)
        {
            _receivedAt = _clock.UnixNow();
        }

        if (!topic.StartsWith(Prefix))
        {
            Refuse(sender, topic, payload, $"Saito does not read this topic. Publish on {Prefix}{sender.Name} or {Prefix}{sender.Name}/CHANNEL.");
            return true;
        }

        var path = topic[Prefix.Length..];
        var slash = path.IndexOf('/');
        var name = slash < 0 ? path : path[..slash];
        var device = name.SequenceEqual(sender.Name) ? sender : sender.IsGateway ? _directory.Find(name) : null;
        if (device is null)
        {
            var problem = sender.IsGateway ? _directory.ProblemOfNew(name)
                : $"{sender.Name} may publish only on {Prefix}{sender.Name}. To publish for others, a device must be created as a gateway.";
            if (problem is not null)
            {
                Refuse(sender, topic, payload, problem);
                return sender.IsGateway;
            }

            device = _directory.Get(name);
        }

        sender.LastSeen = _receivedAt;
        _message.Begin(device, _receivedAt);
        if (slash < 0)
        {
            NativeJson.Read(payload, _message);
        }
        else
        {
            var channel = path[(slash + 1)..];
            var room = channel.Length <= Limits.NameBytes ? stackalloc byte[3 * Limits.NameBytes] : new byte[3 * channel.Length];
            BareNumber.Read(room[..Encoding.UTF8.GetBytes(channel, room)], payload, _message);
        }

        _message.End(topic, payload);
        return true;
    }

    /// <summary>Sets a whole message aside.</summary>
    public void Refuse(Device sender, ReadOnlySpan<char> topic, ReadOnlySpan<byte> payload, string reason) =>
        _record.Rejects.Add(Rejects.Of(_clock.UnixNow(), sender.Name, topic, payload, reason));

    /// <summary>Appends what was accepted. The task ends when that, and all that came before it, may be acknowledged.</summary>
    public Task Commit()
    {
        try
        {
            _record.Write(_bytes);
            var synced = _journal.Append(_bytes.WrittenSpan, _record.Items);
            foreach (var watcher in _watchers)
            {
                watcher.Watch(CollectionsMarshal.AsSpan(_record.Series), CollectionsMarshal.AsSpan(_record.Rows), CollectionsMarshal.AsSpan(_record.Frames), _receivedAt);
            }

            return synced;
        }
        finally
        {
            _bytes.ResetWrittenCount();
            _record.Clear();
            _receivedAt = 0;
        }
    }
}
