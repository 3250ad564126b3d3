using Saito.Storage;
using Saito.Storage.Archive;
using Saito.Storage.Database;

namespace Saito.Pipeline.Archiving;

/// <summary>Keeps the database's index of the text files in step with the folder, which has the last word. For one job.</summary>
internal sealed class ArchiveIndex(Store store, ArchiveFolder folder, JobRun run)
{
    private readonly HashSet<string> _names = [.. store.Parts.All().Select(part => part.Name)];

    public IReadOnlySet<string> Names => _names;

    /// <summary>The rows that this job has added, before a restart too.</summary>
    public long RowsOfJob { get; private set; } =
        store.Parts.All().Where(part => part.JobId == run.Job.Id).Sum(part => part.Samples);

    /// <summary>Finishes the part that a crash left with its manifest, and removes one that it left with none, or with that of the text it was to replace.</summary>
    public void SettlePartials()
    {
        foreach (var part in folder.PartialParts())
        {
            if (
                File.Exists(folder.ManifestPath(part))
                && Manifest.Read(folder.ManifestPath(part)) is var manifest
                && (
                    manifest.Describes(folder.PartialPath(part))
                    || !(_names.Contains(part) || File.Exists(folder.DataPath(part, manifest.Frames)))
                )
            )
            {
                Disk.Rename(folder.PartialPath(part), folder.DataPath(part, manifest.Frames));
            }
            else
            {
                File.Delete(folder.PartialPath(part));
            }
        }
    }

    /// <summary>The parts on disk that the index lacks: after a crash, or because the database is newer than the archive.</summary>
    public List<string> Unknown(TimeRange range) =>
        [.. folder.Parts(range).Union(folder.PartsWithData(range)).Where(part => !_names.Contains(part))];

    /// <summary>Checks a part that is on disk, and adds it.</summary>
    public void Adopt(string part)
    {
        var path = folder.ManifestPath(part);
        var manifest = File.Exists(path)
            ? new ArchiveCheck(folder).Check(part)
            : throw new ArchiveException($"{path} is missing. Put it back from a backup.");

        // The job that named it may have been killed before it synced the name.
        Disk.SyncFolder(Path.GetDirectoryName(path)!);
        Add(part, manifest);
    }

    /// <summary>Has a partial file written and verified, and makes it the part's text.</summary>
    public Manifest Commit(string part, Func<string, Manifest> writeAndVerify)
    {
        Manifest manifest;
        try
        {
            manifest = writeAndVerify(folder.PartialPath(part));
            run.Done(JobStep.TextVerified);
            run.EnsureWanted();
            folder.EnsurePresent();
        }
        catch (Exception error)
            when ((error is OperationCanceledException || Disk.IsFailure(error))
                && File.Exists(folder.PartialPath(part))
            )
        {
            File.Delete(folder.PartialPath(part));
            throw;
        }

        // From here on it is not to be cancelled, though the next job would finish it.
        manifest.Write(folder.ManifestPath(part));
        run.Passed(JobStep.ManifestWritten);
        Disk.Rename(folder.PartialPath(part), folder.DataPath(part, manifest.Frames));
        run.Passed(JobStep.TextNamed);
        Add(part, manifest);
        run.Passed(JobStep.Indexed);
        return manifest;
    }

    /// <summary>From here on, queries find the part's rows in the text. A part that was rewritten keeps its job and its place in the archive table.</summary>
    private void Add(string part, Manifest manifest)
    {
        var old = _names.Contains(part) ? store.Parts.Find(part) : null;
        var names = manifest.Blocks.Select(block => block.Series).Distinct().ToList();
        var keys = names.Zip(store.Series.Resolve(names)).ToDictionary();
        var entry = new Part
        {
            Name = part,
            DayStart = ArchiveFolder.DayOf(part),
            Frames = manifest.Frames,
            Samples = manifest.Rows,
            FileBytes = manifest.Bytes,
            TableBytes = manifest.Frames
                ? manifest.TextBytes * 3 / 2
                : manifest.Rows * ArchivePlan.TableBytesPerReading,
            JobId = old?.JobId ?? run.Job.Id,
            Rewritten = manifest.Rewritten,
            TableState = old?.TableState ?? TableState.Loading,
            TableStateAt = old?.TableStateAt ?? run.Now,
        };
        store.Parts.Save(entry, manifest.Blocks.Select(block => manifest.ToBlock(part, block, keys[block.Series])));
        _names.Add(part);
        RowsOfJob += manifest.Rows;
    }
}
