using System.Runtime.InteropServices;

namespace Saito.Pipeline.Ingest;

/// <summary>
/// A reading as it lies in a journal record. <see cref="Slot"/> points into the record's list of series.
/// </summary>
[StructLayout(LayoutKind.Sequential, Pack = 4)]
internal record struct Row(int Slot, long Time, double Value);

/// <summary>A mat frame in a journal record.</summary>
internal readonly record struct FrameRow(int Slot, long Time, string Grid);
