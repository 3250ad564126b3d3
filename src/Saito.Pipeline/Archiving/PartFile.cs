using System.Buffers;
using System.IO.Compression;
using System.Security.Cryptography;
using Saito.Pipeline.Export;
using Saito.Storage;
using Saito.Storage.Catalog;

namespace Saito.Pipeline.Archiving;

/// <summary>
/// A part's text while it is written. It is a chain of gzip members, which every gzip reader takes
/// as one stream, and which lets a query unpack only the series and hours that it wants.
/// </summary>
internal sealed class PartFile<T> : IDisposable
{
    // Higher levels take twice as long, and make the file only a tenth smaller.
    private static readonly ZLibCompressionOptions Compression = new() { CompressionLevel = 4 };

    private readonly RowText<T> _format = new(TextFormat.Csv);
    private readonly IncrementalHash _hash = IncrementalHash.CreateHash(HashAlgorithmName.SHA256);
    private readonly MemoryStream _compressed = new();
    private readonly List<ManifestBlock> _blocks = [];
    private readonly ArrayBufferWriter<byte> _text;
    private readonly FileStream _file;
    private long _textBytes;

    /// <param name="path">The file to write.</param>
    /// <param name="text">A buffer for a block's rows, which the caller reuses from part to part.</param>
    public PartFile(string path, ArrayBufferWriter<byte> text)
    {
        _text = text;
        _file = Disk.OpenToWrite(path);
    }

    /// <summary>Adds a block with these samples.</summary>
    public ManifestBlock Add(SeriesName series, ReadOnlySpan<Sample<T>> samples)
    {
        EnsureHeaderRow();
        _format.Write(series, samples, _text);
        var block = new ManifestBlock(
            series.Device,
            series.Channel,
            First: UnixTime.ToDateTime(samples[0].Time),
            Last: UnixTime.ToDateTime(samples[^1].Time),
            Rows: samples.Length,
            Offset: 0,
            Length: 0
        );
        return AddCompressed(block, CompressText());
    }

    /// <summary>Adds a block that is already compressed, and fills in its offset and length.</summary>
    public ManifestBlock AddCompressed(ManifestBlock block, ReadOnlySpan<byte> member)
    {
        EnsureHeaderRow();
        _blocks.Add(block with { Offset = _file.Position, Length = member.Length });

        // A gzip member ends with the size of its text.
        _textBytes += BitConverter.ToUInt32(member[^sizeof(uint)..]);
        Write(member);
        return _blocks[^1];
    }

    /// <summary>Syncs the file and describes it.</summary>
    public Manifest Finish()
    {
        EnsureHeaderRow();
        Disk.Sync(_file.SafeFileHandle);
        return new Manifest(
            Manifest.CurrentVersion,
            Values.AreFrames<T>(),
            _blocks.Sum(block => (long)block.Rows),
            _file.Length,
            _textBytes,
            Convert.ToHexStringLower(_hash.GetHashAndReset()),
            _blocks
        );
    }

    public void Dispose()
    {
        _file.Dispose();
        _compressed.Dispose();
        _hash.Dispose();
    }

    private void EnsureHeaderRow()
    {
        if (_file.Position == 0)
        {
            _text.ResetWrittenCount();
            _format.Begin(_text);
            Write(CompressText());
        }
    }

    private ReadOnlySpan<byte> CompressText()
    {
        _compressed.SetLength(0);
        using (var gzip = new GZipStream(_compressed, Compression, leaveOpen: true))
        {
            gzip.Write(_text.WrittenSpan);
        }

        _text.ResetWrittenCount();
        return _compressed.GetBuffer().AsSpan(0, (int)_compressed.Length);
    }

    private void Write(ReadOnlySpan<byte> bytes)
    {
        _hash.AppendData(bytes);
        _file.Write(bytes);
    }
}
