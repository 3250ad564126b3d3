using Saito.Storage;
using Saito.Storage.Archive;
using Saito.Storage.Catalog;
using Saito.Storage.Database;

namespace Saito.Pipeline.Archiving;

/// <summary>
/// Gets the samples of a block of the index. It reads the text, which is a sixth of the archive table's
/// size and has checksums, and turns to the table where the text is missing or damaged.
/// </summary>
internal sealed class PartReader<T>(Store store, ArchiveFolder folder)
{
    private readonly BlockReader<T> _reader = new();

    /// <summary>The samples last until the next call.</summary>
    public List<Sample<T>> Read(SeriesName series, Block block)
    {
        try
        {
            return _reader.Read(folder.DataPath(block.Part, block.Frames), block, series);
        }
        catch (ArchiveException)
        {
            if ((ByManifest(series, block) ?? FromTable(block)) is not { } samples)
            {
                throw;
            }

            return samples;
        }
    }

    /// <summary>An erasure has rewritten the file since the index was asked, or one of the two came out of a backup from before it.</summary>
    private List<Sample<T>>? ByManifest(SeriesName series, Block block)
    {
        try
        {
            var manifest = Manifest.Read(folder.ManifestPath(block.Part));
            List<Sample<T>> samples =
            [
                .. from listed in manifest.Blocks
                where listed.Series == series && !listed.Range.Within(block.Range).IsEmpty
                from sample in _reader.Read(
                    folder.DataPath(block.Part, block.Frames),
                    manifest.ToBlock(block.Part, listed),
                    series
                )
                where block.Range.Contains(sample.Time)
                select sample,
            ];
            return samples.Count == block.Samples || (manifest.Rewritten && samples.Count < block.Samples)
                ? samples
                : null;
        }
        catch (Exception error) when (Disk.IsFailure(error))
        {
            return null;
        }
    }

    private List<Sample<T>>? FromTable(Block block)
    {
        if (
            store.Parts.Find(block.Part)?.TableState != TableState.In
            || (store.IsEmbedded && !File.Exists(store.ArchiveFile(folder.Root)))
        )
        {
            return null;
        }

        // Late rows of other parts may lie between. Only the exact count proves that none of the block's own is missing.
        using var tables = store.OpenArchive(folder.Root);
        var rows = new Sample<T>[block.Samples + 1];
        return tables.Of<T>().Read(block.Series, block.Range, rows) == block.Samples
            ? [.. rows.AsSpan(0, block.Samples)]
            : null;
    }
}
