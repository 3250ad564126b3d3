using BenchmarkDotNet.Attributes;
using Saito.Diagnostics.Studies;
using Saito.Storage;
using Saito.Storage.Database;

namespace Saito.Benchmarks;

/// <summary>Times are for one row. SQL Server is the one in SAITO_TEST_SQLSERVER, and is left out without it.</summary>
public class StoreBenchmarks
{
    private const int Series = 320;
    private const int PerSeries = 200;
    private const int Rows = Series * PerSeries;
    private const int PageRows = 20_000;

    private static readonly string? SqlServer = Environment.GetEnvironmentVariable("SAITO_TEST_SQLSERVER");

    private readonly Sample<double>[] _page = new Sample<double>[PageRows];
    private List<Run<double>> _batch = [];
    private ScratchFolder _folder = null!;
    private ScratchStore _scratch = null!;

    public static IEnumerable<string> Stores => string.IsNullOrEmpty(SqlServer) ? ["SQLite"] : ["SQLite", "SQL Server"];

    [ParamsSource(nameof(Stores))]
    public string Store { get; set; } = "";

    [Params(StudyKey.Natural, StudyKey.OrderedGuid)]
    public StudyKey Key { get; set; }

    [GlobalSetup]
    public void Setup()
    {
        var varied = new Varied();
        _folder = new ScratchFolder(Path.GetTempPath());
        _scratch = new ScratchStore(
            new StoreOptions { DataFolder = _folder.Path, SqlServer = Store == "SQLite" ? null : SqlServer },
            _folder.Path,
            Key
        );
        _batch =
        [
            .. Enumerable
                .Range(0, Series)
                .Select(series => new Run<double>(new(1 + (series / 20), series % 20), Samples(PerSeries))),
        ];
        _scratch.Store.Hot.Readings.TryInsert([new(default, Samples(PageRows))]);

        Sample<double>[] Samples(int count) =>
            [.. Enumerable.Range(0, count).Select(moment => new Sample<double>(varied.Time(moment), varied.Value()))];
    }

    [GlobalCleanup]
    public void Cleanup()
    {
        _scratch.Dispose();
        _folder.Dispose();
    }

    /// <summary>A class's next 40 seconds, in one transaction.</summary>
    [Benchmark(OperationsPerInvoke = Rows)]
    public void Insert()
    {
        foreach (var run in _batch)
        {
            foreach (ref var sample in run.Samples.AsSpan())
            {
                sample = sample with { Time = sample.Time + (PerSeries * UnixTime.Second / 5) };
            }
        }

        Varied.Check(_scratch.Store.Hot.Readings.TryInsert(_batch) ? Rows : 0, Rows);
    }

    [Benchmark(OperationsPerInvoke = PageRows)]
    public void Read() =>
        Varied.Check(_scratch.Store.Hot.Readings.Read(default, TimeRange.DayOf(Varied.Start), _page), PageRows);
}
