using Saito.Pipeline.Archiving;
using Saito.Pipeline.Erasing;
using Saito.Storage;
using Saito.Storage.Archive;
using Saito.Storage.Database;

namespace Saito.Pipeline.Jobs;

/// <summary>What each kind of job does. Any of them can be started again after a crash.</summary>
internal sealed class JobDispatcher(
    Store store,
    ArchiveFolder folder,
    ArchiveOptions options,
    JournalResidue journal,
    JobRun run,
    TimeProvider clock
)
{
    public void Do()
    {
        folder.EnsurePresent();
        var index = new ArchiveIndex(store, folder, run);
        index.SettlePartials();
        using var table = new ArchiveTable(store, folder, options, run, clock);
        switch (run.Job.Kind)
        {
            case JobKind.Archive:
                Archive(index, table);
                break;
            case JobKind.Restore:
                Restore(index, table);
                break;
            case JobKind.Erase:
                new Eraser(store, folder, index, journal, run).Run();
                break;
            case JobKind.Reconcile:
                Reconcile(index, table);
                break;
            case JobKind.Salvage:
                Salvage(index);
                break;
            default:
                run.Problems.AddRange(new ArchiveCheck(folder).Run(run.Job.Range, store.Parts.All(), run.Progress));
                break;
        }
    }

    private void Archive(ArchiveIndex index, ArchiveTable table)
    {
        var plan = ArchivePlan.Of(store, run.Job.Range, run.Pulse);
        run.Progress(index.RowsOfJob, index.RowsOfJob + plan.Rows);
        new HotMover<double>(store, folder, index, options, run, clock, () => table.Update()).Move(plan.Readings);
        new HotMover<string>(store, folder, index, options, run, clock, () => table.Update()).Move(plan.Frames);
        table.Update();

        // The plan also counted the rows that the text already had.
        run.Progress(index.RowsOfJob, 0);
    }

    /// <summary>For a database and a folder that come from different times. Each gets what only the other has.</summary>
    private void Reconcile(ArchiveIndex index, ArchiveTable table)
    {
        var rewriter = new PartRewriter(store, folder, index);
        foreach (var part in store.Parts.All())
        {
            run.Try(() =>
            {
                if (!rewriter.Fits(part))
                {
                    using var backups = run.WaitFor(() => folder.TryLock(toRewrite: true));
                    rewriter.Mend(part);
                }
            });
            run.Pulse();
        }

        AdoptUnknown(index);
        table.Update();
        run.Progress(index.RowsOfJob, 0);
    }

    /// <summary>The job's rows are those that it gives up.</summary>
    private void Salvage(ArchiveIndex index)
    {
        using var backups = run.WaitFor(() => folder.TryLock(toRewrite: true));
        var rewriter = new PartRewriter(store, folder, index);
        PartsOfJob().ForEach(part => run.Progress(run.Job.RowsDone + rewriter.Salvage(part), 0));
    }

    private List<Part> PartsOfJob() =>
        store.Parts.All().FindAll(part => !run.Job.Range.Within(TimeRange.DayOf(part.DayStart)).IsEmpty);

    private void AdoptUnknown(ArchiveIndex index)
    {
        foreach (var part in index.Unknown(run.Job.Range))
        {
            run.Try(() => index.Adopt(part));
            run.Pulse();
        }
    }

    private void Restore(ArchiveIndex index, ArchiveTable table)
    {
        AdoptUnknown(index);
        var parts = PartsOfJob();
        parts.ForEach(part => store.Parts.SetState(part.Name, TableState.Loading, run.Now));
        run.Progress(0, parts.Sum(part => part.Samples));
        table.Update(afterLoad: part => run.Progress(run.Job.RowsDone + part.Samples, run.Job.RowsInAll));
    }
}
