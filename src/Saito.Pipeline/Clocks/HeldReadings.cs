using System.Runtime.InteropServices;

namespace Saito.Pipeline.Clocks;

/// <summary>Some of one device's held readings, in the order of their arrival. Its clock's lock guards it.</summary>
internal sealed class HeldReadings(HoldingBudget budget)
{
    private const int MostReadings = 8_192;
    private const int MostBytes = 4 << 20;
    private const int IdleCapacity = 64;

    private readonly List<HeldReading> _readings = [];
    private long _bytes;

    public Span<HeldReading> All => CollectionsMarshal.AsSpan(_readings);

    /// <summary>When a limit is reached, older readings are dropped to make room.</summary>
    public void Add(ReadOnlySpan<HeldReading> readings)
    {
        var bytes = SizeOf(readings);
        if (readings.Length > MostReadings || bytes > MostBytes)
        {
            return;
        }

        while (_readings.Count + readings.Length > MostReadings || _bytes + bytes > MostBytes)
        {
            var older = (_readings.Count + 1) / 2;
            Release(SizeOf(All[..older]));
            _readings.RemoveRange(0, older);
        }

        if (budget.TryTake(bytes))
        {
            _bytes += bytes;
            _readings.AddRange(readings);
        }
    }

    public void Clear() => RemoveSentUpTo(long.MaxValue);

    public void RemoveSentUpTo(long sentTime)
    {
        if (_readings.Count == 0)
        {
            return;
        }

        var kept = 0;
        foreach (var reading in All)
        {
            if (reading.SentTime > sentTime)
            {
                All[kept++] = reading;
            }
        }

        CollectionsMarshal.SetCount(_readings, kept);
        Release(_bytes - SizeOf(All));
        if (_readings.Capacity > IdleCapacity && kept < IdleCapacity)
        {
            _readings.Capacity = IdleCapacity;
        }
    }

    /// <summary>Notes that a reading got no row of its own. Of equal readings, the first is the one that did.</summary>
    public bool TryNoteOutcome(in HeldReading written)
    {
        var readings = All;
        for (var index = readings.Length - 1; index >= 0; index--)
        {
            ref var reading = ref readings[index];
            if (
                reading.StoredTime == written.StoredTime
                && reading.Outcome == WriteOutcome.Inserted
                && reading.Channel == written.Channel
                && Values.Same(reading.Value, written.Value)
                && reading.Grid == written.Grid
            )
            {
                reading.Outcome = written.Outcome;
                return true;
            }
        }

        return false;
    }

    /// <summary>Whether any channel has had two values under one timestamp.</summary>
    public bool HasChangedValue(long sentTime)
    {
        var firsts = new Dictionary<(string Channel, long SampleOffset), HeldReading>();
        foreach (var reading in _readings)
        {
            // The first value may have come while the clock was still right, and so not be held.
            if (reading.SentTime == sentTime && reading.Outcome == WriteOutcome.Conflict)
            {
                return true;
            }

            var key = (reading.Channel, reading.SampleOffset);
            if (reading.SentTime != sentTime || firsts.TryAdd(key, reading))
            {
                continue;
            }

            if (firsts[key].Value != reading.Value || firsts[key].Grid != reading.Grid)
            {
                return true;
            }
        }

        return false;
    }

    private static long SizeOf(ReadOnlySpan<HeldReading> readings)
    {
        var bytes = 0L;
        foreach (ref readonly var reading in readings)
        {
            bytes += reading.SizeBytes;
        }

        return bytes;
    }

    private void Release(long bytes)
    {
        _bytes -= bytes;
        budget.Return(bytes);
    }
}
