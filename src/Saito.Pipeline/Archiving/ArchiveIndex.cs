using Saito.Storage;
using Saito.Storage.Archive;

namespace Saito.Pipeline.Archiving;

/// <summary>Keeps the database's index of the text files in step with the folder, which has the last word. For one job.</summary>
internal sealed class ArchiveIndex(Store store, ArchiveFolder folder, JobRun run)
{
    private readonly HashSet<string> _names = [.. store.Parts.All().Select(part => part.Name)];

    public IReadOnlySet<string> Names => _names;

    /// <summary>The rows that this job has added, before a restart too.</summary>
    public long RowsOfJob { get; private set; } = store.Parts.All().Where(part => part.JobId == run.Job.Id).Sum(part => part.Samples);

    /// <summary>Finishes the part that a crash left with a manifest, and removes one that it left without.</summary>
    public void SettlePartials()
    {
        foreach (var part in folder.PartialParts())
        {
            if (File.Exists(folder.ManifestPath(part)))
            {
                Disk.Rename(folder.PartialPath(part), folder.DataPath(part, Manifest.Read(folder.ManifestPath(part)).Frames));
            }
            else
            {
                File.Delete(folder.PartialPath(part));
            }
        }
    }

    /// <summary>The parts on disk that the index lacks: after a crash, or because the database is newer than the archive.</summary>
    public List<string> Unknown(TimeRange range) => [.. folder.Parts(range).Union(folder.PartsWithData(range)).Where(part => !_names.Contains(part))];

    /// <summary>Checks a part that is on disk, and adds it.</summary>
    public void Adopt(string part) => Add(part, File.Exists(folder.ManifestPath(part))
        ? new ArchiveCheck(folder).Check(part)
        : throw new ArchiveException($"{folder.ManifestPath(part)} is missing. Put it back from a backup."));

    /// <summary>From here on, queries find the part's rows in the text.</summary>
    public void Add(string part, Manifest manifest)
    {
        var names = manifest.Blocks.Select(block => block.Series).Distinct().ToList();
        var keys = names.Zip(store.Series.Resolve(names)).ToDictionary();
        var entry = new Part
        {
            Name = part,
            DayStart = ArchiveFolder.DayOf(part),
            Frames = manifest.Frames,
            Samples = manifest.Rows,
            FileBytes = manifest.Bytes,
            TableBytes = manifest.Frames ? manifest.TextBytes * 3 / 2 : manifest.Rows * ArchivePlan.TableBytesPerReading,
            JobId = run.Job.Id,
            TableState = TableState.Loading,
            TableStateAt = run.Now,
        };
        store.Parts.Add(entry, manifest.Blocks.Select(block => manifest.ToBlock(part, block, keys[block.Series])));
        _names.Add(part);
        RowsOfJob += manifest.Rows;
    }
}
