namespace Saito.Diagnostics.Drives;

/// <summary>A kind of load on a drive.</summary>
public sealed record Pattern(bool IsRandom, int ReadPercent, int QueueDepth)
{
    /// <summary>Random requests are a database page, and sequential ones a piece of a log or an archive.</summary>
    public int BlockBytes => IsRandom ? 8 << 10 : 128 << 10;
}
