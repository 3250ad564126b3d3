namespace Saito.Pipeline;

/// <summary>The fixed limits on input. docs/devices.md states them for users.</summary>
public static class Limits
{
    public const int PacketBytes = 1 << 20;
    public const int JsonDepth = 16;
    public const int NameBytes = 128;
    public const int ChannelsPerDevice = 512;
    public const int Devices = 100_000;
    public const int Series = 500_000;

    /// <summary>
    /// If the time of receipt goes back by more microseconds than this, the server's clock was set back.
    /// </summary>
    public const long ClockStepBack = 10_000_000;
}
