using System.Runtime.InteropServices;

namespace Saito.Pipeline.Records;

#pragma warning disable CA1051 // Fields, because their layout is the format and times are corrected in place.

/// <summary>A reading, laid out as in the journal. Its slot is a place in the record's list of series.</summary>
[StructLayout(LayoutKind.Sequential, Pack = 4)]
public struct Row(int slot, long time, double value)
{
    public readonly int Slot = slot;
    public long Time = time;
    public readonly double Value = value;
}

/// <summary>A mat frame in a record.</summary>
public struct FrameRow(int slot, long time, string grid)
{
    public readonly int Slot = slot;
    public long Time = time;
    public readonly string Grid = grid;
}
