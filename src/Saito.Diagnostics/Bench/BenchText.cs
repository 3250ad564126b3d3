using Saito.Diagnostics.Drives;
using Saito.Diagnostics.Studies;

namespace Saito.Diagnostics.Bench;

/// <summary>How the table, the report and the recommendation put things.</summary>
public static class BenchText
{
    public static string Of(StudyKey key) =>
        key switch
        {
            StudyKey.Natural => "natural key",
            StudyKey.OrderedGuid => "time-ordered GUID",
            _ => "random GUID",
        };

    public static string Of(Way way) => way == Way.Saito ? "Saito's way" : "row at a time";

    public static string Threads(int count) => count == 1 ? "1 thread" : $"{count} threads";

    public static string Describe(PlaceFigures place) =>
        place.Volume is { } volume
            ? $"{place.Product} on {volume.Format}, where a sync takes {Figures.Milliseconds(place.Sync!.Median)} ms"
                + (volume.IsMemory ? ". This is memory, not a drive" : "")
            : place.Product;
}
