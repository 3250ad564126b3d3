using Saito.Storage;
using Saito.Storage.Archive;

namespace Saito.Pipeline.Archiving;

/// <summary>Checks text files against their manifests. It needs no database, so it can check a copy too.</summary>
public sealed class ArchiveCheck(ArchiveFolder folder)
{
    private readonly BlockReader<double> _readings = new();
    private readonly BlockReader<string> _frames = new();

    /// <summary>Returns a line for each fault.</summary>
    /// <param name="range">The days to check.</param>
    /// <param name="known">The parts that must be there, from the database's index.</param>
    /// <param name="progress">Told the rows checked so far and the rows in all.</param>
    public List<string> Run(TimeRange range, IReadOnlyList<Part> known, Action<long, long> progress)
    {
        folder.EnsurePresent();
        var parts = folder.Parts(range).ToList();
        var indexed = known
            .Where(part => range.Overlaps(TimeRange.DayOf(part.DayStart)))
            .ToDictionary(part => part.Name);
        var faults = FindMissingFiles(range, parts, indexed);

        // The manifests are read first, so that progress has a total.
        var readable = new List<(string Name, long Rows)>();
        foreach (var part in parts)
        {
            var manifest = CatchFault(() => Manifest.Read(folder.ManifestPath(part)), faults);
            if (manifest is not null)
            {
                readable.Add((part, manifest.Rows));
            }
        }

        var totalRows = readable.Sum(part => part.Rows);
        var checkedRows = 0L;
        foreach (var (name, rows) in readable)
        {
            progress(checkedRows, totalRows);
            var manifest = CatchFault(() => Check(name), faults);
            if (manifest is not null && indexed.TryGetValue(name, out var entry) && !manifest.Describes(entry))
            {
                faults.Add(folder.DescribeMismatch(entry));
            }

            checkedRows += rows;
        }

        progress(checkedRows, totalRows);
        return faults;
    }

    /// <summary>Returns a part's manifest if its text file matches it in every way, and throws otherwise.</summary>
    internal Manifest Check(string part)
    {
        var manifest = Manifest.Read(folder.ManifestPath(part));
        var path = folder.DataPath(part, manifest.Frames);

        // Reading a block checks it.
        foreach (var block in manifest.Blocks)
        {
            if (manifest.Frames)
            {
                _frames.Read(path, manifest.ToBlock(part, block), block.Series);
            }
            else
            {
                _readings.Read(path, manifest.ToBlock(part, block), block.Series);
            }
        }

        manifest.EnsureDescribes(path);
        if (manifest.Rows != manifest.Blocks.Sum(block => (long)block.Rows))
        {
            throw new ArchiveException(
                $"{folder.ManifestPath(part)} is damaged: its row counts do not add up. Put it back from a backup."
            );
        }

        return manifest;
    }

    private static Manifest? CatchFault(Func<Manifest> step, List<string> faults)
    {
        try
        {
            return step();
        }
        catch (Exception error) when (Disk.IsFailure(error))
        {
            faults.Add(error.Message);
            return null;
        }
    }

    /// <summary>Finds the parts that have no manifest, and those of them that have no text file either.</summary>
    private List<string> FindMissingFiles(TimeRange range, List<string> withManifest, Dictionary<string, Part> indexed)
    {
        var faults = new List<string>();
        foreach (var name in indexed.Keys.Union(folder.PartsWithData(range)).Except(withManifest))
        {
            faults.Add($"{folder.ManifestPath(name)} is missing.");
        }

        foreach (var part in indexed.Values.ExceptBy(withManifest, part => part.Name))
        {
            var path = folder.DataPath(part.Name, part.Frames);
            if (!File.Exists(path))
            {
                faults.Add($"{path} is missing.");
            }
        }

        return faults;
    }
}
