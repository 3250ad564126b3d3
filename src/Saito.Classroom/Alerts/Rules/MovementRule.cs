using System.Numerics;
using Saito.Storage;

namespace Saito.Classroom.Alerts.Rules;

/// <summary>Strong shaking of the wrist, faster than running, in most of the last few seconds.</summary>
internal sealed class MovementRule(RuleContext context) : Rule
{
    private const double SlowestHertz = 3.15;

    // Axes can come in messages of their own, so a window waits for all three, but only this long.
    private const int PatienceSlots = 15 * WristAxis.Hertz;
    private const int MostSlotsAhead = WristAxis.Slots - (2 * WristWindow.Slots);

    private readonly Episode _episode = context.NewEpisode(AlertKind.RhythmicMovement);
    private WristAxis[] _axes = [];
    private long _origin;
    private long _windowEnd;
    private long _newest;

    // One bit for each of the latest windows, the newest lowest.
    private ulong _shaking;

    public override void Add(in SensorReading reading)
    {
        var slot = (reading.Time - _origin) / WristAxis.SlotTime;
        if (
            _origin == 0
            || slot > _newest + PatienceSlots
            || (reading.AfterGap && slot < _axes[reading.Sensor.Part].Open)
        )
        {
            // Samples at exactly 16 Hz fall in the middle of their slots, where jitter cannot move them to the next.
            (_origin, _windowEnd, _newest, _shaking, slot) = (
                reading.Time - (WristAxis.SlotTime / 2),
                WristWindow.Slots,
                0,
                0,
                0
            );
            _axes = [new(), new(), new()];
            _episode.EndAfterCalm(reading.Time, calm: false, 0);
        }

        if (slot >= 0 && _axes[reading.Sensor.Part].Add(slot, reading.Value, _windowEnd - WristWindow.Slots))
        {
            _newest = Math.Max(_newest, slot);
            JudgeUpTo(
                Math.Max(_newest - MostSlotsAhead, Math.Min(_axes[0].Open, Math.Min(_axes[1].Open, _axes[2].Open)))
            );
        }
    }

    public override void Tick(long now) => JudgeUpTo(_newest - PatienceSlots);

    private void JudgeUpTo(long slot)
    {
        for (; _windowEnd <= slot; _windowEnd += WristAxis.Hertz)
        {
            Judge(
                WristWindow.Before(_windowEnd, _axes[0], _axes[1], _axes[2]),
                _origin + (_windowEnd * WristAxis.SlotTime)
            );
        }
    }

    private void Judge(WristWindow window, long time)
    {
        var (least, needed) = (
            context.Limits.RhythmicMovementG,
            (int)Math.Ceiling(context.Limits.RhythmicMovementSeconds)
        );
        var shakes = needed > 0 && window.Strength >= least && window.Hertz >= SlowestHertz && !window.IsLikeWork;
        _shaking = (_shaking << 1) | (shakes ? 1UL : 0);
        var recent = _shaking & ((1UL << Math.Min(63, needed * 10 / 7)) - 1);
        if (shakes && BitOperations.PopCount(recent) >= needed && _episode.ShouldRaise(Severity.Urgent, time))
        {
            var seconds = BitOperations.Log2(recent) + 2;
            _episode.Raise(
                Severity.Urgent,
                "acc_x",
                time - (seconds * UnixTime.Second),
                time,
                Math.Round(window.Strength, 2),
                least,
                $"The wrist has moved rhythmically for {seconds} s, about {window.Hertz:0} times a second at {window.Strength:0.0} g, which could be a seizure."
            );
        }

        _episode.EndAfterCalm(time, !shakes, 20);
    }
}
