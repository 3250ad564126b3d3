using Saito.Storage;
using Saito.Storage.Catalog;

namespace Saito.Pipeline.Writing;

/// <summary>A series' samples that are still to be stored, in strictly rising time.</summary>
internal sealed class PendingRun<T>(StoredSeries series, ArraySegment<Sample<T>> samples)
{
    public StoredSeries Series => series;

    public ArraySegment<Sample<T>> Samples { get; set; } = samples;

    /// <summary>Whether the table may have some of these times, so that it is worth looking before inserting.</summary>
    public bool MayRepeat { get; set; }

    /// <summary>
    /// Samples that arrived later with a time that <see cref="Samples"/> already has. Whether each is a duplicate or a
    /// conflict is decided after the insert, when it is known which value is stored.
    /// </summary>
    public PendingRun<T>? Repeats { get; set; }

    /// <summary>The latest time in any of the series' batches so far.</summary>
    public long NewestTime { get; set; }

    public Run<T> Run => new(series.Key, Samples);
}
