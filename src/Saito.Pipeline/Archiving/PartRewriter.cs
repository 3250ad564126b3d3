using System.Buffers;
using System.Runtime.InteropServices;
using Saito.Storage;
using Saito.Storage.Archive;
using Saito.Storage.Catalog;
using Saito.Storage.Database;

namespace Saito.Pipeline.Archiving;

/// <summary>
/// Gives a part new text under its old name. As with a new part, the manifest is the commit, and the next job finishes
/// what a crash left after it. The caller holds <see cref="ArchiveFolder.TryLock"/>. For one job.
/// </summary>
internal sealed class PartRewriter(Store store, ArchiveFolder folder, ArchiveIndex index)
{
    private readonly ArrayBufferWriter<byte> _text = new();
    private readonly BlockReader<double> _readings = new();
    private readonly BlockReader<string> _frames = new();
    private readonly Lazy<Dictionary<SeriesKey, SeriesName>> _names = new(() =>
        store.Series.Find().ToDictionary(series => series.Key, series => series.Name)
    );

    /// <summary>Takes the rows of some spans out of a part, and returns how many they were.</summary>
    public long Erase(string part, SpanSet spans)
    {
        var old = Manifest.Read(folder.ManifestPath(part));
        return old.Rows - (old.Frames ? Erase(part, old, spans, _frames) : Erase(part, old, spans, _readings)).Rows;
    }

    /// <summary>Whether a part's files are there, and of the sizes that the index has.</summary>
    public bool Fits(Part part) =>
        ManifestOf(part) is { } manifest && manifest.Describes(part) && SizeOf(part) == part.FileBytes;

    /// <summary>Whether the index has any block of a part that touches the spans.</summary>
    public bool Touches(Part part, SpanSet spans) =>
        store.Parts.Blocks(part.Name).Exists(block => spans.Within(_names.Value[block.Series], block.Range).Length > 0);

    /// <summary>Makes a part and its index agree, where they come from different times or the file is lost. What either of them has erased stays erased.</summary>
    public void Mend(Part part)
    {
        var manifest = ManifestOf(part);
        if (manifest is { Rewritten: true } && manifest.Rows <= part.Samples && SizeOf(part) == manifest.Bytes)
        {
            index.Adopt(part.Name);
        }
        else if (
            SizeOf(part) is null
            || (
                manifest is null
                    ? SizeOf(part) == part.FileBytes
                    : manifest.Describes(part) || (part.Rewritten && manifest.Rows > part.Samples)
            )
        )
        {
            FromIndex(part, acceptsLoss: false);
        }
        else
        {
            throw new ArchiveException(folder.NotOurs(part));
        }
    }

    /// <summary>Writes a missing or damaged part again from what can still be read of it, and returns how many rows that gives up.</summary>
    public long Salvage(Part part)
    {
        try
        {
            new ArchiveCheck(folder).Check(part.Name);
            return 0;
        }
        catch (Exception error) when (Disk.IsFailure(error))
        {
            return part.Samples - FromIndex(part, acceptsLoss: true).Rows;
        }
    }

    private Manifest? ManifestOf(Part part) =>
        File.Exists(folder.ManifestPath(part.Name)) ? Manifest.Read(folder.ManifestPath(part.Name)) : null;

    private long? SizeOf(Part part) =>
        new FileInfo(folder.DataPath(part.Name, part.Frames)) is { Exists: true } file ? file.Length : null;

    private Manifest FromIndex(Part part, bool acceptsLoss)
    {
        Disk.CreateFolder(Path.GetDirectoryName(folder.ManifestPath(part.Name))!);
        return part.Frames ? FromIndex(part, _frames, acceptsLoss) : FromIndex(part, _readings, acceptsLoss);
    }

    private Manifest FromIndex<T>(Part part, BlockReader<T> checker, bool acceptsLoss) =>
        Rewrite(part.Name, checker, (_, add) =>
        {
            var reader = new PartReader<T>(store, folder);
            foreach (var block in store.Parts.Blocks(part.Name))
            {
                try
                {
                    add(
                        _names.Value[block.Series],
                        CollectionsMarshal.AsSpan(reader.Read(_names.Value[block.Series], block))
                    );
                }
                catch (ArchiveException) when (acceptsLoss)
                {
                    // Neither the text nor the table has it.
                }
            }
        });

    /// <summary>Blocks that lose no row are copied as they are. One that loses its middle becomes two, so the index alone says which rows stayed.</summary>
    private Manifest Erase<T>(string part, Manifest old, SpanSet spans, BlockReader<T> reader)
    {
        var path = folder.DataPath(part, old.Frames);
        var touched = old
            .Blocks.Where(block =>
                spans.Within(block.Series, block.Range) is [_, ..] ranges
                && (Covers(ranges, block) || Read(block).Exists(sample => SpanSet.Has(ranges, sample.Time)))
            )
            .ToHashSet();
        if (touched.Count == 0)
        {
            return old;
        }

        old.EnsureDescribes(path);
        return Rewrite(part, reader, (file, add) =>
        {
            using var source = File.OpenRead(path);
            var member = new byte[old.Blocks.Max(block => block.Length)];
            foreach (var block in old.Blocks)
            {
                if (!touched.Contains(block))
                {
                    source.Position = block.Offset;
                    source.ReadExactly(member, 0, block.Length);
                    file.Copy(block, member.AsSpan(0, block.Length));
                }
                else if (spans.Within(block.Series, block.Range) is var ranges && !Covers(ranges, block))
                {
                    var (samples, start) = (Read(block), 0);
                    for (var end = 0; end <= samples.Count; end++)
                    {
                        if (end == samples.Count || SpanSet.Has(ranges, samples[end].Time))
                        {
                            add(block.Series, CollectionsMarshal.AsSpan(samples)[start..end]);
                            start = end + 1;
                        }
                    }
                }
            }
        });

        List<Sample<T>> Read(ManifestBlock block) => reader.Read(path, old.ToBlock(part, block), block.Series);

        static bool Covers(TimeRange[] ranges, ManifestBlock block) => ranges.Contains(block.Range);
    }

    private Manifest Rewrite<T>(
        string part,
        BlockReader<T> checker,
        Action<PartFile<T>, Action<SeriesName, ReadOnlySpan<Sample<T>>>> fill
    ) => index.Commit(part, partial =>
        {
            Manifest manifest;
            List<ManifestBlock> packed = [];
            using (var file = new PartFile<T>(partial, _text))
            {
                fill(file, (series, samples) => packed.AddRange(samples.IsEmpty ? [] : [file.Add(series, samples)]));
                manifest = file.Finish() with { Rewritten = true };
            }

            packed.ForEach(block => checker.Read(partial, manifest.ToBlock(part, block), block.Series));
            manifest.EnsureDescribes(partial);
            return manifest;
        });
}
