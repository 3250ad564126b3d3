using System.Globalization;
using System.IO.Hashing;
using System.Text;
using System.Text.Json;
using Saito.Pipeline;

namespace Saito.Classroom.Spooling;

/// <summary>
/// Keeps a few items on the local disk until the database has them. The file is filled with zeros in advance and
/// written in place, so that it also works on a full disk. docs/formats.md has the format. One thread at a time may
/// use it. Its calls block, and a write that returns is on the drive.
/// </summary>
internal sealed class SpoolFile<T>(string path)
{
    private const int ReservedBytes = 1 << 20;
    private const int ChecksumDigits = 16;

    private bool _isPrepared;
    private long _lastNumber;

    // Outside these offsets the file has only zeros.
    private long _start;
    private long _end;

    /// <summary>The items that an earlier run left, oldest first. A torn or damaged line is passed over.</summary>
    public List<T> Read()
    {
        var bytes = File.Exists(path) ? File.ReadAllBytes(path) : [];
        var lines = Encoding
            .UTF8.GetString(bytes)
            .Split(['\n', '\0'], StringSplitOptions.RemoveEmptyEntries)
            .Where(IsIntact)
            .Select(line => JsonSerializer.Deserialize<Line>(line[(ChecksumDigits + 1)..])!)
            .OrderBy(line => line.Number)
            .ToList();
        _lastNumber = lines.LastOrDefault()?.Number ?? 0;
        _start = Math.Max(0, bytes.AsSpan().IndexOfAnyExcept((byte)0));
        _end = bytes.AsSpan().LastIndexOfAnyExcept((byte)0) + 1;
        return lines.ConvertAll(line => line.Item);
    }

    /// <summary>Makes the file and takes its room, if that has not been done.</summary>
    public void Prepare()
    {
        if (_isPrepared)
        {
            return;
        }

        Read();
        var length = File.Exists(path) ? new FileInfo(path).Length : 0;
        Write(length, new byte[Math.Max(0, ReservedBytes - length)]);
        Disk.SyncFolder(Path.GetDirectoryName(Path.GetFullPath(path))!);
        _isPrepared = true;
    }

    public void Append(IEnumerable<T> items)
    {
        Prepare();
        WriteAtEnd(Encode(items));
    }

    /// <summary>Overwrites all other items with zeros, but only once these are on the drive.</summary>
    public void Replace(IEnumerable<T> items)
    {
        Prepare();
        var bytes = Encode(items);
        var oldStart = _start;
        var oldEnd = _end;
        var fitsInFront = bytes.Length <= oldStart;
        if (fitsInFront)
        {
            _start = 0;
            Write(0, bytes);
        }
        else
        {
            WriteAtEnd(bytes);
        }

        // In front, the zeros begin right after the new items, where an earlier try may have left some.
        var zerosFrom = fitsInFront ? bytes.Length : oldStart;
        Write(zerosFrom, new byte[oldEnd - zerosFrom]);
        _start = fitsInFront ? 0 : oldEnd;
        _end = fitsInFront ? bytes.Length : _end;
    }

    private static string Checksum(string json) =>
        XxHash3.HashToUInt64(Encoding.UTF8.GetBytes(json)).ToString("x16", CultureInfo.InvariantCulture);

    private static bool IsIntact(string line) =>
        line.Length > ChecksumDigits && line[..ChecksumDigits] == Checksum(line[(ChecksumDigits + 1)..]);

    private byte[] Encode(IEnumerable<T> items)
    {
        var text = new StringBuilder();
        foreach (var item in items)
        {
            // The line feed in front parts this line from a torn one.
            var json = JsonSerializer.Serialize(new Line(++_lastNumber, item));
            text.Append('\n').Append(Checksum(json)).Append(' ').Append(json).Append('\n');
        }

        return Encoding.UTF8.GetBytes(text.ToString());
    }

    private void WriteAtEnd(byte[] bytes)
    {
        // A write that fails may leave part of its bytes, and those too must be overwritten later.
        var offset = _end;
        try
        {
            Write(offset, bytes);
            _end = offset + bytes.Length;
        }
        catch (Exception error) when (Disk.IsFailure(error))
        {
            _end = Math.Clamp(new FileInfo(path).Length, offset, offset + bytes.Length);
            throw;
        }
    }

    private void Write(long offset, byte[] bytes)
    {
        if (bytes.Length > 0)
        {
            using var file = Disk.OpenToWrite(path, FileMode.OpenOrCreate);
            RandomAccess.Write(file.SafeFileHandle, bytes, offset);
            Disk.Sync(file.SafeFileHandle);
        }
    }

    private sealed record Line(long Number, T Item);
}
