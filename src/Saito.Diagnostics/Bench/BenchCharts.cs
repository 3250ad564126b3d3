using System.Text.Json;
using Saito.Diagnostics.Drives;
using Saito.Diagnostics.Studies;

namespace Saito.Diagnostics.Bench;

/// <summary>The report's charts, as options for Apache ECharts. Rates lie thousands of times apart, so their axes are logarithmic.</summary>
internal static class BenchCharts
{
    private const string Grey = "#6c757d";

    // Blue, orange and green that colour-blind readers can tell apart.
    private static readonly string[] Colours = ["#0072b2", "#d55e00", "#009e73"];

    /// <summary>A line for each key and way, over the counts of threads.</summary>
    public static string ByThreads(PlaceFigures place, Operation operation) =>
        JsonSerializer.Serialize(
            new
            {
                animation = false,
                tooltip = new { trigger = "axis", renderMode = "richText" },
                legend = new
                {
                    bottom = 0,
                    itemWidth = 28,
                    textStyle = new { fontSize = 11 },
                },
                grid = new
                {
                    left = 8,
                    right = 16,
                    top = 32,
                    bottom = 140,
                    containLabel = true,
                },
                xAxis = new
                {
                    type = "category",
                    name = "threads",
                    nameLocation = "middle",
                    nameGap = 24,
                    data = place
                        .Timings.Select(timing => timing.Threads)
                        .Distinct()
                        .Order()
                        .Select(count => $"{count}"),
                },
                yAxis = new { type = "log", name = "rows/s" },
                series = place
                    .Lines()
                    .Where(line => line.Key.Operation == operation)
                    .Select(line => new
                    {
                        type = "line",
                        name = $"{BenchText.Of(line.Key.Key)}, {BenchText.Of(line.Key.Way)}",
                        color = Colours[(int)line.Key.Key],
                        symbol = line.Key.Way == Way.Saito ? "circle" : "emptyTriangle",
                        symbolSize = 8,
                        lineStyle = new { type = line.Key.Way == Way.Saito ? "solid" : "dashed" },
                        data = line.Select(timing =>
                            new object[] { $"{timing.Threads}", Math.Ceiling(timing.RowsPerSecond) }
                        ),
                    }),
            }
        );

    /// <summary>A bar for each published drive and each place and way, at its best count of threads.</summary>
    public static List<Bar> Bars(BenchReport report, Operation operation, StudyKey? key) =>
        [
            .. from timing in report.Published
            where (timing.Operation, timing.Key) == (operation, key)
            group timing.RowsPerSecond by timing.Drive into drive
            select new Bar($"Published, {drive.Key}", drive.Max(), Grey, ""),
            .. from place in report.Places
            from way in Enum.GetValues<Way>()
            let best = place.Of(operation, key ?? StudyKey.Natural, way).MaxBy(timing => timing.RowsPerSecond)!
            select new Bar(
                $"{place.Name}{(place.Volume?.IsMemory == true ? " (memory)" : "")}, {BenchText.Of(way)}",
                best.RowsPerSecond,
                way == Way.Saito ? Colours[0] : "#56b4e9",
                best.Rows < report.Rows ? $" (stopped at {Figures.Count(best.Rows)} rows)" : ""
            ),
        ];

    public static string Of(List<Bar> bars) =>
        JsonSerializer.Serialize(
            new
            {
                animation = false,
                grid = new
                {
                    left = 8,
                    right = 80,
                    top = 4,
                    bottom = 4,
                    containLabel = true,
                },
                xAxis = new { type = "log", axisLabel = new { hideOverlap = true } },
                yAxis = new
                {
                    type = "category",
                    inverse = true,
                    data = bars.Select(bar => bar.Name),
                    axisLabel = new { interval = 0 },
                },
                series = new
                {
                    type = "bar",
                    data = bars.Select(bar => new
                    {
                        value = Math.Ceiling(bar.Rate),
                        itemStyle = new { color = bar.Colour },
                        label = new
                        {
                            show = true,
                            position = "right",
                            formatter = Figures.Count(bar.Rate) + bar.Note,
                        },
                    }),
                },
            }
        );

    internal sealed record Bar(string Name, double Rate, string Colour, string Note);
}
