using System.Collections.Concurrent;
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
    private readonly SeriesMap<RuleBinding> _routes;
    private readonly TimeProvider _clock;
    private int _announcing;
    private long _tickedAt;

    public LiveRules(TimeProvider clock) =>
        (_clock, _routes) = (
            clock,
            new(series =>
                Sensor.Of(series.Channel) is { } sensor
                    ? new RuleBinding(RulesOf(series.Device), sensor)
                    : RuleBinding.Nowhere
            )
        );

    /// <summary>
    /// Called in order, one change at a time and with no lock held, on a thread that called <see cref="Watch"/>,
    /// <see cref="Tick"/> or <see cref="SetWearer"/>. A handler must not block or throw.
    /// </summary>
    public event Action<AlertChange, Alert>? Changed;

    /// <summary>A different <paramref name="wearerId"/> ends the device's open alerts and forgets its baselines.</summary>
    public void SetWearer(Device device, string? wearerId, Wearer wearer)
    {
        var rules = RulesOf(device);
        lock (rules.Gate)
        {
            rules.SetWearer(wearerId, wearer, _clock.UnixNow());
        }

        Announce();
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

        Announce();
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
            rows = rows[
                (_routes[series[rows[0].Slot]].Rules is { } rules ? AddRun(rules, series, rows, receivedAt) : 1)..
            ];
        }

        foreach (var frame in frames)
        {
            if (_routes[series[frame.Slot]] is ({ } rules, { Family: Family.Weight } sensor))
            {
                lock (rules.Gate)
                {
                    rules.Add(sensor, frame.Time, rules.NeedsLoad ? MatLoad.OfGrid(frame.Grid).Load : 0, receivedAt);
                }
            }
        }

        Announce();
    }

    /// <summary>Takes the lock once for all the leading rows that belong to one device, and says how many they were.</summary>
    private int AddRun(DeviceRules rules, ReadOnlySpan<Series> series, ReadOnlySpan<Row> rows, long receivedAt)
    {
        lock (rules.Gate)
        {
            var count = 0;
            for (; count < rows.Length; count++)
            {
                ref readonly var row = ref rows[count];
                if (_routes[series[row.Slot]] is ({ } owner, { } sensor))
                {
                    if (owner != rules)
                    {
                        break;
                    }

                    rules.Add(sensor, row.Time, row.Value, receivedAt);
                }
            }

            return count;
        }
    }

    private DeviceRules RulesOf(Device device) =>
        _devices.GetOrAdd(device, _ => new DeviceRules(device.Name, (change, alert) =>
            _changes.Enqueue((change, alert))
        ));

    // A thread that finds another one announcing leaves its changes to it, and so never waits.
    private void Announce()
    {
        while (!_changes.IsEmpty && Interlocked.Exchange(ref _announcing, 1) == 0)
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
                Interlocked.Exchange(ref _announcing, 0);
            }
        }
    }

    private sealed record RuleBinding(DeviceRules? Rules, Sensor? Sensor)
    {
        public static readonly RuleBinding Nowhere = new(null, null);
    }
}
