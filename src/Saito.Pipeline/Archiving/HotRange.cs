using Saito.Storage;
using Saito.Storage.Catalog;

namespace Saito.Pipeline.Archiving;

/// <summary>Rows of the hot table that belong to one series and lie within one UTC day.</summary>
internal sealed record HotRange(StoredSeries Series, TimeRange Range, long Rows)
{
    public long Day => UnixTime.StartOfDay(Range.From);
}
