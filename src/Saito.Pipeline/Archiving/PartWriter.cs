using System.Buffers;
using System.Runtime.InteropServices;
using Saito.Storage;
using Saito.Storage.Catalog;

namespace Saito.Pipeline.Archiving;

/// <summary>Collects the samples of a new part in memory, and writes them. It is reused from part to part.</summary>
internal sealed class PartWriter<T>(ArchiveOptions options)
{
    private const int BlockBytes = 512 << 10;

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
        using var file = new PartFile<T>(path, _text);
        for (var index = 0; index < _blocks.Count; index++)
        {
            file.Add(_blocks[index].Series, SamplesOf(index));
            afterBlock();
        }

        return file.Finish();
    }

    private ReadOnlySpan<Sample<T>> SamplesOf(int block)
    {
        var isLast = block == _blocks.Count - 1;
        var start = _blocks[block].Start;
        var end = isLast ? Count : _blocks[block + 1].Start;
        return CollectionsMarshal.AsSpan(_samples)[start..end];
    }
}
