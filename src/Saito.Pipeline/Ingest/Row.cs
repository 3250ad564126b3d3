using System.Runtime.InteropServices;

namespace Saito.Pipeline.Ingest;

/// <summary>A reading, laid out as in the journal. Its slot is a place in the record's list of series.</summary>
[StructLayout(LayoutKind.Sequential, Pack = 4)]
internal struct Row(int slot, long time, double value)
{
    public readonly int Slot = slot;
    public long Time = time;
    public readonly double Value = value;
}

/// <summary>A mat frame in a record.</summary>
internal struct FrameRow(int slot, long time, string grid)
{
    public readonly int Slot = slot;
    public long Time = time;
    public readonly string Grid = grid;
}
