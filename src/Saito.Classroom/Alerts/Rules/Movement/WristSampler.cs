using System.Numerics;

namespace Saito.Classroom.Alerts.Rules.Movement;

/// <summary>
/// Turns the three axes of a band, at any rate and in any messages, into one <see cref="WristWindow"/> a second.
/// Lost samples are cut out, so that a dropout delays the windows and does not look like a pause.
/// </summary>
internal sealed class WristSampler(Action<WristWindow> onWindow)
{
    /// <summary>How long a window waits for an axis. A longer silence on all axes starts the sampler afresh.</summary>
    public const int MaxWaitSeconds = 15;

    private const int MaxWaitSlots = MaxWaitSeconds * WristAxis.Hertz;
    private const int MostSlotsAhead = WristAxis.MostSlots - (4 * WristAxis.Hertz);

    // In g, oldest first.
    private readonly Vector3[] _recent = new Vector3[Rhythm.Samples];
    private WristAxis[] _axes = [];
    private int _recentCount;
    private long _origin;
    private long _firstUnread;
    private long _newestSlot;

    /// <summary>Each axis's samples must come in rising time, or else with <paramref name="afterGap"/>.</summary>
    public void Add(int axis, long time, double value, bool afterGap)
    {
        var slot = (time - _origin) / WristAxis.SlotTime;
        if (_axes.Length == 0 || slot > _newestSlot + MaxWaitSlots || (afterGap && slot < _axes[axis].OpenSlot))
        {
            Restart(time);
            slot = 0;
        }

        var offset = time - _origin - (slot * WristAxis.SlotTime);
        if (offset >= 0 && slot >= 0 && _axes[axis].Add(slot, offset, value, _firstUnread))
        {
            _newestSlot = Math.Max(_newestSlot, slot);
            var closedOnAll = Math.Min(
                _axes[0].LastClosedSlot,
                Math.Min(_axes[1].LastClosedSlot, _axes[2].LastClosedSlot)
            );
            ReadThrough(Math.Max(closedOnAll, _newestSlot - MostSlotsAhead));
        }
    }

    /// <summary>Goes on without an axis that is too far behind. Call it about once a second.</summary>
    public void SkipLateAxes() => ReadThrough(_newestSlot - MaxWaitSlots);

    /// <summary>Gives the windows that still wait for an axis. Call it when no more samples will come.</summary>
    public void Flush() => ReadThrough(_newestSlot - 1);

    private void Restart(long time)
    {
        Flush();

        // Samples at exactly 16 Hz fall in the middle of their slots, where jitter cannot move them to the next.
        _origin = time - (WristAxis.SlotTime / 2);
        _axes = [new(), new(), new()];
        _recentCount = 0;
        _firstUnread = 0;
        _newestSlot = 0;
    }

    private void ReadThrough(long lastSlot)
    {
        while (_firstUnread <= lastSlot)
        {
            var slot = _firstUnread++;
            var (x, y, z) = (_axes[0][slot], _axes[1][slot], _axes[2][slot]);
            if (x != WristAxis.Lost && y != WristAxis.Lost && z != WristAxis.Lost)
            {
                Append(new Vector3(x, y, z) / 1000, _origin + ((slot + 1) * WristAxis.SlotTime));
            }
        }
    }

    private void Append(Vector3 sample, long endTime)
    {
        if (_recentCount == _recent.Length)
        {
            _recent.AsSpan(WristAxis.Hertz).CopyTo(_recent);
            _recentCount -= WristAxis.Hertz;
        }

        _recent[_recentCount++] = sample;
        if (_recentCount >= WristWindow.Samples && _recentCount % WristAxis.Hertz == 0)
        {
            onWindow(WristFeatures.Measure(_recent.AsSpan(0, _recentCount), endTime));
        }
    }
}
