using Saito.Pipeline.Clocks;

namespace Saito.Pipeline.Devices;

/// <summary>Readings that went into the journal before their device's clock was known to be wrong.</summary>
internal sealed record ReadingMove(Device Device, HeldReadings Readings);
