using System.Buffers;
using BenchmarkDotNet.Attributes;
using Saito.Diagnostics.Studies;
using Saito.Pipeline.Archiving;
using Saito.Pipeline.Export;
using Saito.Storage;
using Saito.Storage.Catalog;

namespace Saito.Benchmarks;

/// <summary>A series to the archive's text and back. Times are for one reading.</summary>
public class ArchiveBenchmarks
{
    private const int Rows = 64_000;
    private const string Part = "2024-01-01/part-0001";

    private static readonly SeriesName Series = new("band-7", "skin_temp");

    private readonly RowText<double> _format = new(TextFormat.Csv);
    private readonly ArrayBufferWriter<byte> _text = new();
    private readonly PartWriter<double> _writer = new(new ArchiveOptions { Folder = "" });
    private readonly BlockReader<double> _reader = new();
    private Sample<double>[] _samples = [];
    private ScratchFolder _folder = null!;
    private Manifest _manifest = null!;

    [ParamsAllValues]
    public Numbers Numbers { get; set; }

    private string File => Path.Combine(_folder.Path, "part.csv.gz");

    [GlobalSetup]
    public void Setup()
    {
        var varied = new Varied();
        _samples =
        [
            .. Enumerable
                .Range(0, Rows)
                .Select(moment => new Sample<double>(varied.Time(moment), varied.Value(Numbers))),
        ];
        _folder = new ScratchFolder(Path.GetTempPath());
        WriteAndVerify();
    }

    [GlobalCleanup]
    public void Cleanup() => _folder.Dispose();

    [Benchmark(OperationsPerInvoke = Rows)]
    public void FormatAsCsv()
    {
        _text.ResetWrittenCount();
        _format.Write(Series, _samples, _text);
    }

    /// <summary>All that a job does with the text: format, pack, hash, sync, read back and compare.</summary>
    [Benchmark(OperationsPerInvoke = Rows)]
    public void WriteAndVerify()
    {
        _writer.Clear();
        _writer.Add(Series, _samples);
        _manifest = _writer.WriteAndVerify(Part, File, () => { });
    }

    [Benchmark(OperationsPerInvoke = Rows)]
    public void UnpackAndParse() =>
        Varied.Check(
            _manifest.Blocks.Sum(block => _reader.Read(File, _manifest.ToBlock(Part, block), Series).Count),
            Rows
        );
}
