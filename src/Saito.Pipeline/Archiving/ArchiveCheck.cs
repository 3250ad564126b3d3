using Saito.Storage;
using Saito.Storage.Archive;

namespace Saito.Pipeline.Archiving;

/// <summary>Checks text files against their manifests. It needs no database, so it also checks a copy of an archive.</summary>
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
        var expected = known
            .Where(part => !range.Within(TimeRange.DayOf(part.DayStart)).IsEmpty)
            .ToDictionary(part => part.Name);
        var faults = expected
            .Keys.Union(folder.PartsWithData(range))
            .Except(parts)
            .Select(part => $"{folder.ManifestPath(part)} is missing.")
            .ToList();
        faults.AddRange(
            expected
                .Values.ExceptBy(parts, part => part.Name)
                .Select(part => folder.DataPath(part.Name, part.Frames))
                .Where(path => !File.Exists(path))
                .Select(path => $"{path} is missing.")
        );

        var rows = parts.ToDictionary(part => part, part => Try(() => Manifest.Read(folder.ManifestPath(part)))?.Rows);
        var (done, all) = (0L, rows.Values.Sum() ?? 0);
        foreach (var part in parts.Where(part => rows[part] is not null))
        {
            progress(done, all);
            if (
                Try(() => Check(part)) is { } manifest
                && expected.TryGetValue(part, out var indexed)
                && !manifest.Describes(indexed)
            )
            {
                faults.Add(folder.NotOurs(indexed));
            }

            done += rows[part]!.Value;
        }

        progress(done, all);
        return faults;

        Manifest? Try(Func<Manifest> step)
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
    }

    /// <summary>Returns a part's manifest if the file is all that it says, and throws otherwise.</summary>
    internal Manifest Check(string part)
    {
        var manifest = Manifest.Read(folder.ManifestPath(part));
        var path = folder.DataPath(part, manifest.Frames);
        foreach (var block in manifest.Blocks)
        {
            _ = manifest.Frames
                ? _frames.Read(path, manifest.ToBlock(part, block), block.Series).Count
                : _readings.Read(path, manifest.ToBlock(part, block), block.Series).Count;
        }

        manifest.EnsureDescribes(path);
        return manifest.Rows != manifest.Blocks.Sum(block => (long)block.Rows)
            ? throw new ArchiveException(
                $"{folder.ManifestPath(part)} is damaged: its row counts do not add up. Put it back from a backup."
            )
            : manifest;
    }
}
