using System.Text.Json;
using Saito.Diagnostics.Studies;

namespace Saito.Diagnostics.Bench;

/// <summary>
/// The report's charts, as options for Apache ECharts. Rates differ thousands of times over, so their axes are
/// logarithmic.
/// </summary>
internal static class BenchCharts
{
    private const string Grey = "#6c757d";
    private const string LightBlue = "#56b4e9";

    // Blue, orange and green that colour-blind readers can tell apart.
    private static readonly string[] Colours = ["#0072b2", "#d55e00", "#009e73"];

    /// <summary>A line for each key and approach, over the counts of threads.</summary>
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
                        name = $"{BenchText.Of(line.Key.Key)}, {BenchText.Of(line.Key.Approach)}",
                        color = Colours[(int)line.Key.Key],
                        symbol = line.Key.Approach == Approach.Saito ? "circle" : "emptyTriangle",
                        symbolSize = 8,
                        lineStyle = new { type = line.Key.Approach == Approach.Saito ? "solid" : "dashed" },
                        data = line.Select(timing =>
                            new object[] { $"{timing.Threads}", Math.Ceiling(timing.RowsPerSecond) }
                        ),
                    }),
            }
        );

    /// <summary>A bar for each published drive and each place and approach, at its best count of threads.</summary>
    public static List<Bar> Bars(BenchReport report, Operation operation, StudyKey? key)
    {
        var bars = report
            .Published.Where(timing => timing.Operation == operation && timing.Key == key)
            .GroupBy(timing => timing.Drive, timing => timing.RowsPerSecond)
            .Select(rates => new Bar($"Published, {rates.Key}", rates.Max(), Grey, Note: ""))
            .ToList();
        foreach (var place in report.Places)
        {
            var name = place.IsMemory() ? $"{place.Name} (memory)" : place.Name;
            foreach (var approach in Enum.GetValues<Approach>())
            {
                var best = place
                    .Of(operation, key ?? StudyKey.Natural, approach)
                    .MaxBy(timing => timing.RowsPerSecond)!;
                var colour = approach == Approach.Saito ? Colours[0] : LightBlue;
                var note = best.Rows < report.Rows ? $" (stopped at {Figures.Count(best.Rows)} rows)" : "";
                bars.Add(new Bar($"{name}, {BenchText.Of(approach)}", best.RowsPerSecond, colour, note));
            }
        }

        return bars;
    }

    public static string BarChart(List<Bar> bars) =>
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
