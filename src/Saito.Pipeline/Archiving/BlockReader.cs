using System.Buffers;
using System.Buffers.Text;
using System.Globalization;
using System.IO.Compression;
using System.Text;
using Saito.Pipeline.Export;
using Saito.Storage;
using Saito.Storage.Archive;
using Saito.Storage.Catalog;

namespace Saito.Pipeline.Archiving;

/// <summary>Reads blocks of the text files back into samples, and checks each against gzip's CRC and its entry in the index.</summary>
internal sealed class BlockReader<T>
{
    private const int TimeBytes = RowText<T>.TimeBytes;
    private const int SecondBytes = 19;
    private const int GzipTrailerBytes = 8;
    private const int LargestText = 16 << 20;

    private readonly RowText<T> _format = new(TextFormat.Csv);
    private readonly ArrayBufferWriter<byte> _text = new();
    private readonly List<Sample<T>> _samples = [];
    private byte[] _packed = [];

    /// <summary>The block's samples, which last until the next call.</summary>
    public List<Sample<T>> Read(string path, Block block, SeriesName series)
    {
        try
        {
            Unpack(path, block);
            Parse(_text.WrittenSpan, Encoding.UTF8.GetBytes(_format.Names(series) + ","));
            return
                _samples.Count == block.Samples
                && _samples[0].Time == block.FirstTime
                && _samples[^1].Time == block.LastTime
                ? _samples
                : throw new InvalidDataException("Its rows are not the ones that were written.");
        }
        catch (Exception error) when (error is FileNotFoundException or DirectoryNotFoundException)
        {
            throw new ArchiveException(
                $"{path} is missing. Mount the archive's disk, or put the file back from a backup.",
                error
            );
        }
        catch (Exception error)
            when (error is InvalidDataException or FormatException or ArgumentOutOfRangeException
                || Disk.IsFailure(error)
            )
        {
            throw new ArchiveException(
                $"{path} is damaged where it holds {series.Channel} of {series.Device} from {UnixTime.ToDateTime(block.FirstTime):u}. Put it back from a backup.",
                error
            );
        }
    }

    private void Unpack(string path, Block block)
    {
        ArgumentOutOfRangeException.ThrowIfGreaterThan((uint)block.Bytes, (uint)LargestText);
        if (_packed.Length < block.Bytes)
        {
            _packed = new byte[block.Bytes * 2];
        }

        using (
            var file = new FileStream(
                path,
                FileMode.Open,
                FileAccess.Read,
                FileShare.ReadWrite | FileShare.Delete,
                bufferSize: 0
            )
        )
        {
            file.Position = block.StartByte;
            file.ReadExactly(_packed, 0, block.Bytes);
        }

        using var gzip = new GZipStream(new MemoryStream(_packed, 0, block.Bytes), CompressionMode.Decompress);
        _text.ResetWrittenCount();
        while (_text.WrittenCount < LargestText && gzip.Read(_text.GetSpan(64 << 10)) is > 0 and var read)
        {
            _text.Advance(read);
        }

        // GZipStream checks the CRC only if the data leads it to the trailer, and says nothing if the data just ends.
        var trailer = _packed.AsSpan(block.Bytes - GzipTrailerBytes);
        if (BitConverter.ToUInt32(trailer) != System.IO.Hashing.Crc32.HashToUInt32(_text.WrittenSpan))
        {
            throw new InvalidDataException("Its checksum is wrong.");
        }
    }

    private void Parse(ReadOnlySpan<byte> text, ReadOnlySpan<byte> names)
    {
        _samples.Clear();
        var second = ReadOnlySpan<byte>.Empty;
        var secondStart = 0L;
        while (!text.IsEmpty)
        {
            var line = text[..text.IndexOf((byte)'\n')];
            text = text[(line.Length + 1)..];
            if (!line[..SecondBytes].SequenceEqual(second))
            {
                second = line[..SecondBytes];
                secondStart = ParseSecond(second);
            }

            if (
                !Utf8Parser.TryParse(line[(SecondBytes + 1)..], out int fraction, out _)
                || !line[TimeBytes..].StartsWith(names)
            )
            {
                throw new FormatException("A row is not of this series.");
            }

            var value = line[(TimeBytes + names.Length)..];
            _samples.Add(
                new Sample<T>(
                    secondStart + fraction,
                    typeof(T) == typeof(double)
                        ? (T)(object)double.Parse(value, CultureInfo.InvariantCulture)
                        : (T)(object)Encoding.UTF8.GetString(value[1..^1])
                )
            );
        }
    }

    private static long ParseSecond(ReadOnlySpan<byte> second)
    {
        Span<byte> roundTrip = stackalloc byte[TimeBytes + 1];
        second.CopyTo(roundTrip);
        ".0000000Z"u8.CopyTo(roundTrip[SecondBytes..]);
        return Utf8Parser.TryParse(roundTrip, out DateTimeOffset time, out _, 'O')
            ? UnixTime.From(time)
            : throw new FormatException("A row has no time.");
    }
}
