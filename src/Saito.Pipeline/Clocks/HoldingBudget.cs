namespace Saito.Pipeline.Clocks;

/// <summary>
/// Bounds the memory of all devices' held readings. A reading that does not fit is not held, so its time is never
/// corrected.
/// </summary>
internal sealed class HoldingBudget
{
    private const long MostBytes = 32 << 20;

    private long _usedBytes;

    public bool TryTake(long bytes)
    {
        if (Interlocked.Add(ref _usedBytes, bytes) <= MostBytes)
        {
            return true;
        }

        Return(bytes);
        return false;
    }

    public void Return(long bytes) => Interlocked.Add(ref _usedBytes, -bytes);
}
