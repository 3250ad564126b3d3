using System.Buffers;
using BenchmarkDotNet.Attributes;
using Microsoft.Extensions.Logging.Abstractions;
using Saito.Diagnostics.Studies;
using Saito.Pipeline.Devices;
using Saito.Pipeline.Journal;
using Saito.Pipeline.Records;
using Saito.Storage.Catalog;

namespace Saito.Benchmarks;

/// <summary>Times are for one record. The journal is in the temporary folder, so its drive decides the sync.</summary>
public class JournalBenchmarks
{
    private const int Replayed = 200;

    private readonly DeviceDirectory _directory = new();
    private readonly Record _record = new();
    private readonly Record _decoded = new();
    private readonly ArrayBufferWriter<byte> _bytes = new();
    private ScratchFolder _folder = null!;
    private JournalWriter _journal = null!;

    [Params(1, 20, 2_000)]
    public int Readings { get; set; }

    [GlobalSetup]
    public void Setup()
    {
        var varied = new Varied();
        for (var row = 0; row < Readings; row++)
        {
            _record.Rows.Add(
                new Row(
                    _record.SlotOf(_directory.Get(new SeriesName("band", $"sensor-{row % 20}"))),
                    varied.Time(row / 20),
                    varied.Value()
                )
            );
        }

        Encode();
        _folder = new ScratchFolder(Path.GetTempPath());
        _journal = new JournalWriter(
            new JournalOptions { Folder = _folder.Path },
            TimeProvider.System,
            NullLogger<JournalWriter>.Instance
        );
        for (var record = 0; record < Replayed; record++)
        {
            _journal.Append(_bytes.WrittenSpan, Readings).Wait();
        }
    }

    [GlobalCleanup]
    public void Cleanup()
    {
        _journal.Dispose();
        _folder.Dispose();
    }

    [Benchmark]
    public void Encode()
    {
        _bytes.ResetWrittenCount();
        _record.Write(_bytes);
    }

    /// <summary>One sender alone, which shares its sync with nobody.</summary>
    [Benchmark]
    public void AppendAndSync()
    {
        _journal.Append(_bytes.WrittenSpan, Readings).Wait();
        _journal.Segments.RemoveBefore(_journal.End.Segment);
    }

    /// <summary>Reads the frames, checks their checksums and decodes them.</summary>
    [Benchmark(OperationsPerInvoke = Replayed)]
    public void Replay()
    {
        using var reader = new JournalReader(_journal, _ => { });
        var rows = 0;
        while (reader.TryRead(out var frame))
        {
            for (ReadOnlySpan<byte> records = frame.Records.Span; !records.IsEmpty; rows += _decoded.Rows.Count)
            {
                _decoded.Read(ref records, _directory);
            }
        }

        Varied.Check(rows, Replayed * Readings);
    }
}
