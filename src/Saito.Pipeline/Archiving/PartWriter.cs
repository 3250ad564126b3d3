using System.Buffers;
using System.IO.Compression;
using System.Runtime.InteropServices;
using System.Security.Cryptography;
using Saito.Pipeline.Queries;
using Saito.Storage;
using Saito.Storage.Catalog;

namespace Saito.Pipeline.Archiving;

/// <summary>
/// Writes the text of one part after another. A file is a chain of gzip members, which every gzip reader takes
/// as one stream, and which lets a query unpack only the series and hours that it wants.
/// </summary>
internal sealed class PartWriter<T>(ArchiveOptions options)
{
    private const int BlockBytes = 512 << 10;

    // Higher levels take twice the time to save a tenth of the room.
    private static readonly ZLibCompressionOptions Compression = new() { CompressionLevel = 4 };

    private readonly RowText<T> _format = new(TextFormat.Csv);
    private readonly BlockReader<T> _reader = new();
    private readonly ArrayBufferWriter<byte> _text = new();
    private readonly List<Sample<T>> _samples = [];
    private readonly List<(SeriesName Series, int Start)> _blocks = [];
    private int _blockBytes;
    private long _partBytes;

    public int Count => _samples.Count;

    public bool IsFull => _partBytes >= options.PartBytes;

    /// <summary>Adds samples, which must follow those of their series that are already in the part.</summary>
    public void Add(SeriesName series, ReadOnlySpan<Sample<T>> samples)
    {
        foreach (var sample in samples)
        {
            if (_blocks.Count == 0 || _blockBytes >= BlockBytes || _blocks[^1].Series != series)
            {
                _blocks.Add((series, _samples.Count));
                _blockBytes = 0;
            }

            _samples.Add(sample);
            _blockBytes += Values.SizeBytes(sample.Value);
            _partBytes += Values.SizeBytes(sample.Value);
        }
    }

    /// <summary>Writes and syncs the file, then reads it back and compares every sample.</summary>
    public Manifest WriteAndVerify(string part, string path, Action afterBlock)
    {
        var manifest = Write(path, afterBlock);
        foreach (var (index, block) in manifest.Blocks.Index())
        {
            var read = CollectionsMarshal.AsSpan(_reader.Read(path, manifest.ToBlock(part, block), block.Series));
            var written = SamplesOf(index);
            for (var i = 0; i < written.Length; i++)
            {
                if (read[i].Time != written[i].Time || !Values.Same(read[i].Value, written[i].Value))
                {
                    throw new ArchiveException($"{path} did not read back as it was written. Check the drive.");
                }
            }
        }

        return manifest;
    }

    public void Clear()
    {
        _samples.Clear();
        _blocks.Clear();
        _partBytes = 0;
    }

    private Manifest Write(string path, Action afterBlock)
    {
        using var file = Disk.OpenToWrite(path);
        using var hash = IncrementalHash.CreateHash(HashAlgorithmName.SHA256);
        using var packed = new MemoryStream();
        var (blocks, textBytes) = (new List<ManifestBlock>(), 0L);
        _text.ResetWrittenCount();
        _format.Begin(_text);
        WriteMember();
        for (var index = 0; index < _blocks.Count; index++)
        {
            var (series, offset) = (_blocks[index].Series, file.Position);
            var samples = SamplesOf(index);
            _format.Write(series, samples, _text);
            textBytes += _text.WrittenCount;
            WriteMember();
            blocks.Add(new ManifestBlock(
                series.Device, series.Channel, UnixTime.ToDateTime(samples[0].Time), UnixTime.ToDateTime(samples[^1].Time), samples.Length, offset, (int)(file.Position - offset)));
            afterBlock();
        }

        Disk.Sync(file.SafeFileHandle);
        return new Manifest(Manifest.CurrentVersion, Values.AreFrames<T>(), Count, file.Length, textBytes, Convert.ToHexStringLower(hash.GetHashAndReset()), blocks);

        void WriteMember()
        {
            packed.SetLength(0);
            using (var gzip = new GZipStream(packed, Compression, leaveOpen: true))
            {
                gzip.Write(_text.WrittenSpan);
            }

            var bytes = packed.GetBuffer().AsSpan(0, (int)packed.Length);
            hash.AppendData(bytes);
            file.Write(bytes);
            _text.ResetWrittenCount();
        }
    }

    private ReadOnlySpan<Sample<T>> SamplesOf(int block) =>
        CollectionsMarshal.AsSpan(_samples)[_blocks[block].Start..(block + 1 < _blocks.Count ? _blocks[block + 1].Start : Count)];
}
