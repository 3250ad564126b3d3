using Saito.Diagnostics.Drives;
using Saito.Diagnostics.Studies;

namespace Saito.Diagnostics.Bench;

/// <summary>The wording that the table, the report and the recommendation share.</summary>
public static class BenchText
{
    public static string Of(StudyKey key) =>
        key switch
        {
            StudyKey.Natural => "natural key",
            StudyKey.OrderedGuid => "time-ordered GUID",
            _ => "random GUID",
        };

    public static string Of(Approach approach) => approach == Approach.Saito ? "Saito's way" : "row at a time";

    public static string Threads(int count) => count == 1 ? "1 thread" : $"{count} threads";

    public static string Describe(PlaceFigures place)
    {
        if (place.Volume is not { } volume)
        {
            return place.Product;
        }

        var sync = Figures.Milliseconds(place.Sync!.Median);
        var description = $"{place.Product} on {volume.Format}, where a sync takes {sync} ms";
        return volume.IsMemory ? $"{description}. This is memory, not a drive" : description;
    }
}
