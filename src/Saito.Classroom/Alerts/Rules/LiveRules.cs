using System.Collections.Concurrent;
using Saito.Classroom.Alerts.Rules.Movement;
using Saito.Classroom.Sway;
using Saito.Pipeline;
using Saito.Pipeline.Devices;
using Saito.Pipeline.Ingest;
using Saito.Pipeline.Records;
using Saito.Storage;

namespace Saito.Classroom.Alerts.Rules;

/// <summary>Runs the rules on readings as they arrive. Any thread may call any member.</summary>
public sealed class LiveRules : IReadingWatcher
{
    private readonly ConcurrentDictionary<Device, DeviceRules> _devices = new();
    private readonly ConcurrentQueue<(AlertChange Change, Alert Alert)> _changes = new();
    private readonly ConcurrentDictionary<string, StudentMovement> _movements = new();
    private readonly SeriesMap<RuleBinding> _bindings;
    private readonly TimeProvider _clock;
    private int _publishing;
    private long _tickedAt;

    public LiveRules(TimeProvider clock)
    {
        _clock = clock;
        _bindings = new SeriesMap<RuleBinding>(Bind);
    }

    /// <summary>
    /// Called in order, one change at a time and with no lock held, on a thread that called <see cref="Watch"/>,
    /// <see cref="Tick"/> or <see cref="SetWearer"/>. A handler must not block or throw.
    /// </summary>
    public event Action<AlertChange, Alert>? Changed;

    /// <summary>By wearer.</summary>
    public IReadOnlyDictionary<string, StudentMovement> Movements => _movements;

    internal InheritedEpisodes Inherited { get; } = new();

    /// <summary>What all of a wearer's devices share.</summary>
    public StudentMovement MovementOf(string wearerId) => _movements.GetOrAdd(wearerId, _ => new StudentMovement());

    public void ForgetMovement(string wearerId) => _movements.TryRemove(wearerId, out _);

    /// <summary>A different <paramref name="wearerId"/> ends the device's alerts and forgets its past.</summary>
    public void SetWearer(Device device, string? wearerId, Wearer wearer)
    {
        var rules = RulesOf(device);
        var movement = wearerId is null ? null : MovementOf(wearerId);
        lock (rules.Gate)
        {
            rules.SetWearer(wearerId, wearer with { Movement = movement }, _clock.UnixNow());
        }

        PublishChanges();
    }

    /// <summary>Call it every second, so that silence is noticed.</summary>
    public void Tick(long now)
    {
        var wasSetBack = now < Interlocked.Exchange(ref _tickedAt, now) - Limits.ClockStepBack;
        foreach (var (_, rules) in _devices)
        {
            lock (rules.Gate)
            {
                if (wasSetBack)
                {
                    rules.ClockWasSetBack(now);
                }

                rules.Tick(now);
            }
        }

        PublishChanges();
    }

    public void Watch(
        ReadOnlySpan<Series> series,
        ReadOnlySpan<Row> rows,
        ReadOnlySpan<FrameRow> frames,
        long receivedAt
    )
    {
        while (!rows.IsEmpty)
        {
            var rules = _bindings[series[rows[0].Slot]].Rules;
            var consumed = rules is null ? 1 : AddRun(rules, series, rows, receivedAt);
            rows = rows[consumed..];
        }

        foreach (var frame in frames)
        {
            var (rules, sensor) = _bindings[series[frame.Slot]];
            if (rules is null || sensor?.Kind != SensorKind.Weight)
            {
                continue;
            }

            lock (rules.Gate)
            {
                var load = rules.NeedsLoad ? MatLoad.OfGrid(frame.Grid).Load : 0;
                rules.Add(sensor, frame.Time, load, receivedAt);
            }
        }

        PublishChanges();
    }

    /// <summary>Takes the lock once for all the leading rows of one device, and says how many they were.</summary>
    private int AddRun(DeviceRules rules, ReadOnlySpan<Series> series, ReadOnlySpan<Row> rows, long receivedAt)
    {
        lock (rules.Gate)
        {
            var count = 0;
            for (; count < rows.Length; count++)
            {
                ref readonly var row = ref rows[count];
                var (owner, sensor) = _bindings[series[row.Slot]];
                if (sensor is null)
                {
                    continue;
                }

                if (owner != rules)
                {
                    break;
                }

                rules.Add(sensor, row.Time, row.Value, receivedAt);
            }

            return count;
        }
    }

    private RuleBinding Bind(Series series)
    {
        var sensor = Sensor.Of(series.Channel);
        return sensor is null ? RuleBinding.Unwatched : new RuleBinding(RulesOf(series.Device), sensor);
    }

    private DeviceRules RulesOf(Device device) =>
        _devices.GetOrAdd(device, _ => new DeviceRules(device.Name, QueueChange, Inherited));

    private void QueueChange(AlertChange change, Alert alert) => _changes.Enqueue((change, alert));

    // A thread that finds another one publishing leaves its changes to it, and so never waits.
    private void PublishChanges()
    {
        while (!_changes.IsEmpty && Interlocked.Exchange(ref _publishing, 1) == 0)
        {
            try
            {
                while (_changes.TryDequeue(out var next))
                {
                    Changed?.Invoke(next.Change, next.Alert);
                }
            }
            finally
            {
                Interlocked.Exchange(ref _publishing, 0);
            }
        }
    }

    private sealed record RuleBinding(DeviceRules? Rules, Sensor? Sensor)
    {
        public static readonly RuleBinding Unwatched = new(null, null);
    }
}
