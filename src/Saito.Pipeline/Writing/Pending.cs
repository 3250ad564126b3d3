using Saito.Storage;
using Saito.Storage.Catalog;

namespace Saito.Pipeline.Writing;

/// <summary>A series' samples that are still to be stored, in strictly rising time.</summary>
internal sealed class Pending<T>(StoredSeries series, ArraySegment<Sample<T>> samples)
{
    public StoredSeries Series => series;

    public ArraySegment<Sample<T>> Samples { get; set; } = samples;

    /// <summary>Whether the table may already have some of these times, so that it is worth looking before inserting.</summary>
    public bool MayRepeat { get; set; }

    /// <summary>Later arrivals for times that <see cref="Samples"/> has. They are judged once it is known which value stays.</summary>
    public Pending<T>? Repeats { get; set; }

    /// <summary>The latest time in any of the series' batches so far.</summary>
    public long NewestTime { get; set; }

    public Run<T> Run => new(series.Key, Samples);
}
