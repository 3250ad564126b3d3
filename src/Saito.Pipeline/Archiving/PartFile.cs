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
    // Higher levels take twice the time to save a tenth of the room.
    private static readonly ZLibCompressionOptions Compression = new() { CompressionLevel = 4 };

    private readonly RowText<T> _format = new(TextFormat.Csv);
    private readonly IncrementalHash _hash = IncrementalHash.CreateHash(HashAlgorithmName.SHA256);
    private readonly MemoryStream _packed = new();
    private readonly List<ManifestBlock> _blocks = [];
    private readonly ArrayBufferWriter<byte> _text;
    private readonly FileStream _file;
    private long _textBytes;

    /// <param name="path">The file to write.</param>
    /// <param name="text">Room for a block's rows, which the caller keeps from part to part.</param>
    public PartFile(string path, ArrayBufferWriter<byte> text) => (_text, _file) = (text, Disk.OpenToWrite(path));

    /// <summary>Adds a block.</summary>
    public ManifestBlock Add(SeriesName series, ReadOnlySpan<Sample<T>> samples)
    {
        Begin();
        _format.Write(series, samples, _text);
        return Copy(
            new ManifestBlock(
                series.Device,
                series.Channel,
                UnixTime.ToDateTime(samples[0].Time),
                UnixTime.ToDateTime(samples[^1].Time),
                samples.Length,
                0,
                0
            ),
            Pack()
        );
    }

    /// <summary>Adds a block that is already packed.</summary>
    public ManifestBlock Copy(ManifestBlock block, ReadOnlySpan<byte> member)
    {
        Begin();
        _blocks.Add(block with { Offset = _file.Position, Length = member.Length });

        // A gzip member ends with the size of its text.
        _textBytes += BitConverter.ToUInt32(member[^sizeof(uint)..]);
        Write(member);
        return _blocks[^1];
    }

    /// <summary>Syncs the file and describes it.</summary>
    public Manifest Finish()
    {
        Begin();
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
        _packed.Dispose();
        _hash.Dispose();
    }

    private void Begin()
    {
        if (_file.Position == 0)
        {
            _text.ResetWrittenCount();
            _format.Begin(_text);
            Write(Pack());
        }
    }

    private ReadOnlySpan<byte> Pack()
    {
        _packed.SetLength(0);
        using (var gzip = new GZipStream(_packed, Compression, leaveOpen: true))
        {
            gzip.Write(_text.WrittenSpan);
        }

        _text.ResetWrittenCount();
        return _packed.GetBuffer().AsSpan(0, (int)_packed.Length);
    }

    private void Write(ReadOnlySpan<byte> bytes)
    {
        _hash.AppendData(bytes);
        _file.Write(bytes);
    }
}
