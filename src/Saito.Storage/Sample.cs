namespace Saito.Storage;

/// <summary>One channel of one device, by the ids that the database gave them.</summary>
public readonly record struct SeriesKey(int Device, int Channel)
{
    /// <summary>Sorts as the tables' keys do.</summary>
    public long Order => ((long)Device << 32) | (uint)Channel;
}

/// <summary>
/// A value at a time, in microseconds since 1970 UTC. A reading's value is a <see cref="double"/>;
/// a mat frame's is its grid as JSON text.
/// </summary>
public readonly record struct Sample<T>(long Time, T Value);

/// <summary>Samples of one series in strictly rising time.</summary>
public readonly record struct Run<T>(SeriesKey Series, ArraySegment<Sample<T>> Samples);
