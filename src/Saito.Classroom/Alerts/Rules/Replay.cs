using Saito.Storage;

namespace Saito.Classroom.Alerts.Rules;

/// <summary>
/// Does for recorded readings what <see cref="LiveRules"/> does for live ones: it gives each device's rules their
/// readings, their wearer and a tick each second, all in order of time.
/// </summary>
internal sealed class Replay(IEnumerable<WearerChange> changes)
{
    // No rule needs each tick of a longer silence, and a range can span years.
    private const long LongestTickedSilence = UnixTime.Minute;

    private readonly Queue<WearerChange> _changes = new(changes.OrderBy(change => change.Time));
    private readonly Dictionary<string, DeviceRules> _devices = [];
    private readonly OrderedDictionary<Guid, Alert> _alerts = [];
    private long _nextTick;

    /// <summary>One alert for each episode, at the worst severity that it reached, by start.</summary>
    /// <param name="end">When the recording stopped, or null if that was with its last reading.</param>
    public IReadOnlyList<Alert> Run(IEnumerable<RecordedChannel> channels, long? end)
    {
        var cursors = new List<Cursor>();
        try
        {
            foreach (var channel in channels)
            {
                if (Sensor.Of(channel.Channel) is { } sensor)
                {
                    cursors.Add(new Cursor(RulesOf(channel.Device), sensor, channel.Samples.GetEnumerator()));
                }
            }

            PlayInOrder(cursors);
        }
        finally
        {
            foreach (var cursor in cursors)
            {
                cursor.Samples.Dispose();
            }
        }

        if (end is not null)
        {
            AdvanceTo(end.Value);
            Tick(end.Value);
        }

        return [.. _alerts.Values.OrderBy(alert => alert.Start)];
    }

    private void PlayInOrder(List<Cursor> cursors)
    {
        var queue = new PriorityQueue<Cursor, (long Time, int Sensor)>();
        foreach (var cursor in cursors)
        {
            EnqueueNext(cursor);
        }

        while (queue.TryDequeue(out var cursor, out _))
        {
            var (time, value) = cursor.Samples.Current;
            AdvanceTo(time);
            cursor.Rules.Add(cursor.Sensor, time, value, receivedAt: time);
            EnqueueNext(cursor);
        }

        void EnqueueNext(Cursor cursor)
        {
            if (cursor.Samples.MoveNext())
            {
                queue.Enqueue(cursor, (cursor.Samples.Current.Time, cursor.Sensor.Index));
            }
        }
    }

    private void AdvanceTo(long time)
    {
        while (_changes.TryPeek(out var change) && change.Time <= time)
        {
            _changes.Dequeue();
            TickUpTo(change.Time);
            RulesOf(change.Device).SetWearer(change.WearerId, change.Wearer, change.Time);
        }

        TickUpTo(time);
    }

    private void TickUpTo(long time)
    {
        var lastOfSilence = _nextTick + LongestTickedSilence;
        while (_nextTick <= time)
        {
            if (_nextTick > lastOfSilence)
            {
                _nextTick = time - (time % UnixTime.Second);
            }

            Tick(_nextTick);
            _nextTick += UnixTime.Second;
        }
    }

    private void Tick(long now)
    {
        foreach (var rules in _devices.Values)
        {
            rules.Tick(now);
        }
    }

    private DeviceRules RulesOf(string device)
    {
        if (!_devices.TryGetValue(device, out var rules))
        {
            rules = new DeviceRules(device, (_, alert) => _alerts[alert.Id] = alert);
            _devices.Add(device, rules);
        }

        return rules;
    }

    private sealed record Cursor(DeviceRules Rules, Sensor Sensor, IEnumerator<Sample<double>> Samples);
}
