using System.Buffers;
using System.Runtime.InteropServices;
using Saito.Storage;
using Saito.Storage.Archive;
using Saito.Storage.Catalog;
using Saito.Storage.Database;

namespace Saito.Pipeline.Archiving;

/// <summary>
/// Gives a part new text under its old name. As with a new part, the manifest is the commit, and the next job finishes
/// what a crash interrupts. The caller must hold the archive's rewrite lock. Each job has its own instance.
/// </summary>
internal sealed class PartRewriter(Store store, ArchiveFolder folder, ArchiveIndex index)
{
    private readonly ArrayBufferWriter<byte> _text = new();
    private readonly BlockReader<double> _readings = new();
    private readonly BlockReader<string> _frames = new();
    private readonly Lazy<Dictionary<SeriesKey, SeriesName>> _names = new(() =>
        store.Series.Find().ToDictionary(series => series.Key, series => series.Name)
    );

    /// <summary>Writes the blocks of a part's new text.</summary>
    /// <param name="file">The new file, for blocks that are copied as they are.</param>
    /// <param name="addBlock">Adds a block of samples, which is read back afterwards.</param>
    private delegate void BlockSource<T>(PartFile<T> file, Action<SeriesName, ReadOnlySpan<Sample<T>>> addBlock);

    /// <summary>Takes the rows of some spans out of a part, and returns how many they were.</summary>
    public long Erase(string part, SpanSet spans)
    {
        var before = Manifest.Read(folder.ManifestPath(part));
        var after = before.Frames ? Erase(part, before, spans, _frames) : Erase(part, before, spans, _readings);
        return before.Rows - after.Rows;
    }

    /// <summary>Whether a part's files are there, and have the sizes that the index gives.</summary>
    public bool MatchesFiles(Part part)
    {
        var manifest = ManifestOf(part);
        return manifest is not null && manifest.Describes(part) && FileBytesOf(part) == part.FileBytes;
    }

    /// <summary>Whether the index has any block of a part that touches the spans.</summary>
    public bool Touches(Part part, SpanSet spans)
    {
        var blocks = store.Parts.Blocks(part.Name);
        return blocks.Exists(block => spans.Within(_names.Value[block.Series], block.Range).Length > 0);
    }

    /// <summary>
    /// Makes a part's files and its index agree, when they come from different times or a file is lost. What was
    /// erased from either of them stays erased.
    /// </summary>
    public void Repair(Part part)
    {
        var manifest = ManifestOf(part);
        var fileBytes = FileBytesOf(part);
        var filesAreNewer =
            manifest is { Rewritten: true } && manifest.Rows <= part.Samples && fileBytes == manifest.Bytes;
        if (filesAreNewer)
        {
            index.CheckAndAdd(part.Name);
            return;
        }

        if (!MayOverwrite(part, manifest, fileBytes))
        {
            throw new ArchiveException(folder.DescribeMismatch(part));
        }

        RewriteFromIndex(part, acceptsLoss: false);
    }

    /// <summary>Rewrites a missing or damaged part from what can still be read. Returns the rows lost.</summary>
    public long Salvage(Part part)
    {
        try
        {
            new ArchiveCheck(folder).Check(part.Name);
            return 0;
        }
        catch (Exception error) when (Disk.IsFailure(error))
        {
            return part.Samples - RewriteFromIndex(part, acceptsLoss: true).Rows;
        }
    }

    /// <summary>False if the text on disk may be another database's, which only has the same name.</summary>
    private static bool MayOverwrite(Part part, Manifest? manifest, long? fileBytes)
    {
        if (fileBytes is null)
        {
            return true;
        }

        if (manifest is null)
        {
            return fileBytes == part.FileBytes;
        }

        var isFromBeforeErasure = part.Rewritten && manifest.Rows > part.Samples;
        return manifest.Describes(part) || isFromBeforeErasure;
    }

    private Manifest? ManifestOf(Part part)
    {
        var path = folder.ManifestPath(part.Name);
        return File.Exists(path) ? Manifest.Read(path) : null;
    }

    private long? FileBytesOf(Part part)
    {
        var file = new FileInfo(folder.DataPath(part.Name, part.Frames));
        return file.Exists ? file.Length : null;
    }

    private Manifest RewriteFromIndex(Part part, bool acceptsLoss)
    {
        Disk.CreateFolder(Path.GetDirectoryName(folder.ManifestPath(part.Name))!);
        return part.Frames
            ? RewriteFromIndex(part, _frames, acceptsLoss)
            : RewriteFromIndex(part, _readings, acceptsLoss);
    }

    private Manifest RewriteFromIndex<T>(Part part, BlockReader<T> checker, bool acceptsLoss)
    {
        var reader = new PartReader<T>(store, folder);
        return Rewrite(part.Name, checker, (_, addBlock) =>
        {
            foreach (var block in store.Parts.Blocks(part.Name))
            {
                try
                {
                    var series = _names.Value[block.Series];
                    addBlock(series, CollectionsMarshal.AsSpan(reader.Read(series, block)));
                }
                catch (ArchiveException) when (acceptsLoss)
                {
                    // Neither the text nor the table has this block.
                }
            }
        });
    }

    /// <summary>
    /// Blocks that lose no row are copied as they are. A block that loses its middle becomes two, so that the index
    /// alone says which rows stayed.
    /// </summary>
    private Manifest Erase<T>(string part, Manifest old, SpanSet spans, BlockReader<T> reader)
    {
        var path = folder.DataPath(part, old.Frames);
        var losingRows = old.Blocks.Where(LosesRows).ToHashSet();
        if (losingRows.Count == 0)
        {
            return old;
        }

        old.EnsureDescribes(path);
        return Rewrite(part, reader, (file, addBlock) =>
        {
            using var source = File.OpenRead(path);
            var compressed = new byte[old.Blocks.Max(block => block.Length)];
            foreach (var block in old.Blocks)
            {
                if (!losingRows.Contains(block))
                {
                    source.Position = block.Offset;
                    source.ReadExactly(compressed, 0, block.Length);
                    file.AddCompressed(block, compressed.AsSpan(0, block.Length));
                    continue;
                }

                var erased = spans.Within(block.Series, block.Range);
                var isWhollyErased = erased.Contains(block.Range);
                if (!isWhollyErased)
                {
                    AddKeptSamples(block.Series, Read(block), erased, addBlock);
                }
            }
        });

        List<Sample<T>> Read(ManifestBlock block) => reader.Read(path, old.ToBlock(part, block), block.Series);

        bool LosesRows(ManifestBlock block)
        {
            var erased = spans.Within(block.Series, block.Range);
            if (erased.Length == 0)
            {
                return false;
            }

            return erased.Contains(block.Range) || Read(block).Exists(sample => SpanSet.Has(erased, sample.Time));
        }
    }

    /// <summary>Adds each unbroken run of samples outside the erased ranges as a block of its own.</summary>
    private static void AddKeptSamples<T>(
        SeriesName series,
        List<Sample<T>> samples,
        TimeRange[] erased,
        Action<SeriesName, ReadOnlySpan<Sample<T>>> addBlock
    )
    {
        var start = 0;
        for (var end = 0; end <= samples.Count; end++)
        {
            if (end == samples.Count || SpanSet.Has(erased, samples[end].Time))
            {
                addBlock(series, CollectionsMarshal.AsSpan(samples)[start..end]);
                start = end + 1;
            }
        }
    }

    private Manifest Rewrite<T>(string part, BlockReader<T> checker, BlockSource<T> writeBlocks) =>
        index.Commit(part, partialPath => WriteAndVerify(part, partialPath, checker, writeBlocks));

    private Manifest WriteAndVerify<T>(string part, string path, BlockReader<T> checker, BlockSource<T> writeBlocks)
    {
        Manifest manifest;
        var newBlocks = new List<ManifestBlock>();
        using (var file = new PartFile<T>(path, _text))
        {
            writeBlocks(file, (series, samples) =>
            {
                if (!samples.IsEmpty)
                {
                    newBlocks.Add(file.Add(series, samples));
                }
            });
            manifest = file.Finish() with { Rewritten = true };
        }

        foreach (var block in newBlocks)
        {
            checker.Read(path, manifest.ToBlock(part, block), block.Series);
        }

        manifest.EnsureDescribes(path);
        return manifest;
    }
}
