using System.Buffers;
using System.Diagnostics.CodeAnalysis;
using System.Runtime.InteropServices;
using System.Text;
using Saito.Pipeline.Devices;
using Saito.Pipeline.Journal;
using Saito.Pipeline.Payloads;
using Saito.Pipeline.Records;
using Saito.Pipeline.Vocabulary;
using Saito.Storage;

namespace Saito.Pipeline.Ingest;

/// <summary>
/// The way in: decodes messages and appends them to the journal as one record. An intake belongs to one caller from the first
/// <see cref="Accept"/> to <see cref="Commit"/>, so there must be no await in between with one that a thread's callers share.
/// </summary>
public sealed class Intake
{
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

    public Intake(
        JournalWriter journal,
        DeviceDirectory directory,
        TimeProvider clock,
        TimeZoneInfo zone,
        IEnumerable<IReadingWatcher> watchers
    )
    {
        (_journal, _directory, _clock, _watchers) = (journal, directory, clock, [.. watchers]);
        _message = new Message(_record, directory, zone);
    }

    public IntakeUse Use { get; init; }

    /// <summary>Whether to commit before accepting more, which keeps a record's memory small.</summary>
    public bool IsFull => _record.Rows.Count >= RecordRows || _record.Rejects.Count >= RecordRejects;

    /// <summary>How many values have been set aside since the last commit, and the first reason.</summary>
    public (int Values, string? Reason) Rejected =>
        (_record.Rejects.Sum(reject => reject.Readings), _record.Rejects.FirstOrDefault()?.Reason);

    /// <summary>How many readings have been accepted since the last commit.</summary>
    public int Accepted => _record.Rows.Count + _record.Frames.Count;

    /// <summary>Takes any message. What cannot be used becomes a reject. False if the sender may not publish on the topic.</summary>
    /// <param name="sender">Who signed in.</param>
    /// <param name="topic">Picks the format and the device.</param>
    /// <param name="payload">In any format.</param>
    /// <param name="isReplay">Whether a broker kept this from earlier, so that it is no new reading.</param>
    public bool Accept(Device sender, ReadOnlySpan<char> topic, ReadOnlySpan<byte> payload, bool isReplay = false)
    {
        if (_receivedAt == 0)
        {
            _receivedAt = _clock.UnixNow();
        }

        var route = TopicRoute.Of(topic, payload);
        var device = sender;
        var isOwnTopic = route.Naming == Naming.Strict && route.Device.SequenceEqual(sender.Name) && !sender.IsLink;
        if (
            (isReplay || !isOwnTopic)
            && !TryAdmit(route, sender, topic, payload, isReplay, out device, out var isAllowed)
        )
        {
            return isAllowed;
        }

        sender.LastSeen = _receivedAt;
        _message.Begin(device, _receivedAt, device == sender && sender.IsGateway);
        if (route.Format is Format.NativeNumber or Format.NamedNumber)
        {
            ReadNumber(route, sender, topic, payload);
        }
        else
        {
            Formats.Read(route.Format, payload, _message);
        }

        // In a share, the last value seen here may not be the series' last, and a real change back to it would be lost.
        if (route.Naming is Naming.Relayed or Naming.Overheard && Use != IntakeUse.Share)
        {
            _message.DropRepeats(route.Naming == Naming.Overheard ? string.GetHashCode(topic) : null);
        }

        _message.End(topic, payload);
        return true;
    }

    /// <summary>Decodes a message apart from this intake, and changes nothing.</summary>
    public Preview Preview(Device sender, string topic, ReadOnlySpan<byte> payload)
    {
        var trial = new Intake(_journal, _directory.Copy(), _clock, _message.Zone!, []);
        var twin = trial._directory.Get(sender.Name);
        twin.Units.Dictionary[topic] = sender.Units.Dictionary.GetValueOrDefault(topic, Unit.Unstated);
        trial.Accept(twin, topic, payload);
        var record = trial._record;
        return new Preview(
            record.Rows.ConvertAll(row => new PreviewReading(
                UnixTime.ToDateTime(row.Time),
                record.Series[row.Slot].Device.Name,
                record.Series[row.Slot].Channel,
                row.Value
            )),
            record.Frames.Count,
            record.Rejects.ConvertAll(reject => reject.Reason)
        );
    }

    /// <summary>Sets a whole message aside.</summary>
    public void Refuse(Device sender, ReadOnlySpan<char> topic, ReadOnlySpan<byte> payload, string reason) =>
        _record.Rejects.Add(Rejects.Of(_clock.UnixNow(), sender.Name, topic, payload, reason));

    /// <summary>Appends what was accepted. The task ends when that, and all that came before it, may be acknowledged.</summary>
    /// <param name="sender">Whose ration of the journal it takes, if anyone's.</param>
    public Task Commit(Device? sender = null)
    {
        try
        {
            var synced = Task.CompletedTask;
            if (Use != IntakeUse.Watch)
            {
                _record.Write(_bytes);
                synced = _journal.Append(_bytes.WrittenSpan, _record.Items, sender);
            }

            foreach (var watcher in Use == IntakeUse.Share ? [] : _watchers)
            {
                watcher.Watch(
                    CollectionsMarshal.AsSpan(_record.Series),
                    CollectionsMarshal.AsSpan(_record.Rows),
                    CollectionsMarshal.AsSpan(_record.Frames),
                    _receivedAt
                );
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

    /// <summary>Finds the device for a message that holds readings. Any other message is counted or refused here.</summary>
    private bool TryAdmit(
        in TopicRoute route,
        Device sender,
        ReadOnlySpan<char> topic,
        ReadOnlySpan<byte> payload,
        bool isReplay,
        [NotNullWhen(true)] out Device? device,
        out bool isAllowed
    )
    {
        (device, isAllowed) = (null, true);
        if (route.Format == Format.Discovery)
        {
            Discovery.Read(payload, sender);
        }

        if (isReplay || route.Format is Format.Chatter or Format.Discovery)
        {
            _directory.Skipped.Add(isReplay ? SkipReason.Retained : SkipReason.Chatter);
        }
        else if (route.Format == Format.Unknown)
        {
            var own = sender.IsLink ? "DEVICE" : sender.Name;
            Refuse(
                sender,
                topic,
                payload,
                $"Saito does not read this topic. Publish on {TopicRoute.Prefix}{own} or {TopicRoute.Prefix}{own}/CHANNEL."
            );
        }
        else if ((device = DeviceOf(route, sender, out var problem)) is null && problem is null)
        {
            _directory.Skipped.Add(SkipReason.Stranger);
        }
        else if (problem is not null)
        {
            Refuse(sender, topic, payload, problem);
            isAllowed = sender.IsGateway;
        }

        return device is not null;
    }

    /// <summary>The device that a message is about. If there is none and no problem, it is a stranger's, of which nothing may be kept.</summary>
    private Device? DeviceOf(in TopicRoute route, Device sender, out string? problem)
    {
        problem = null;
        var name = route.Device;
        if (
            route.Naming == Naming.Sender
            || (name.SequenceEqual(sender.Name) && !sender.IsLink)
            || (route.Naming == Naming.Loose && !sender.IsGateway)
        )
        {
            return sender;
        }

        if (route.Naming == Naming.Overheard)
        {
            var address = name.ToString().Replace(":", "", StringComparison.Ordinal).ToUpperInvariant();
            if (
                (
                    _directory.Find(address)
                    ?? _directory.Find(string.Join(':', address.Chunk(2).Select(pair => new string(pair))))
                )
                is not { } known
            )
            {
                return null;
            }

            name = known.Name;
        }

        if (!sender.IsGateway && !name.SequenceEqual(sender.Name))
        {
            problem =
                $"{sender.Name} may publish only on {TopicRoute.Prefix}{sender.Name}. To publish for others, a device must be created as a gateway.";
            return null;
        }

        return _directory.TryGet(
            name.Contains('/') ? name.ToString().Replace('/', '-') : name,
            out var device,
            out problem
        )
            ? device
            : null;
    }

    private void ReadNumber(in TopicRoute route, Device sender, ReadOnlySpan<char> topic, ReadOnlySpan<byte> payload)
    {
        var room =
            route.Channel.Length <= Limits.NameBytes
                ? stackalloc byte[3 * Limits.NameBytes]
                : new byte[3 * route.Channel.Length];
        var channel = room[..Encoding.UTF8.GetBytes(route.Channel, room)];
        if (route.Format == Format.NativeNumber)
        {
            BareNumber.Read(channel, payload, _message);
            return;
        }

        NamedValue.Read(
            channel,
            sender.Units.TryGetValue(topic, out var unit) ? unit : Unit.Unstated,
            payload[Ascii.Trim(payload)],
            _message
        );
        _message.EndMoment(null);
    }
}
