using System.Globalization;
using Saito.Pipeline.Archiving;
using Saito.Pipeline.Payloads;
using Saito.Storage;
using Saito.Storage.Database;
using Saito.Storage.School;
using Saito.Storage.Tables;

namespace Saito.Pipeline.Erasing;

/// <summary>
/// Takes the stored <see cref="ErasureSpan"/>s out of every tier, in the order in which readings travel. It is a job in the
/// archive's queue, so nothing moves meanwhile. Each step can be repeated, and the spans are forgotten only after the last.
/// </summary>
internal sealed class Eraser(Store store, ArchiveFolder folder, ArchiveIndex index, JournalResidue journal, JobRun run)
{
    private const string PurgedSetting = "purgedSpan";

    // Of one series, so that no transaction is large.
    private const long DeleteStep = 30 * UnixTime.Minute;

    public void Run()
    {
        var pending = store.School.All<ErasureSpan>();
        if (pending.Count == 0)
        {
            return;
        }

        var spans = new SpanSet(pending);
        using var backups = run.WaitFor(() => folder.TryLock(toRewrite: true));
        journal.Drain(run.Pulse);
        Delete(store.Hot, spans, JobStep.HotRowsDeleted);
        store.Rejects.Delete(spans.Mentions);
        EraseText(spans);

        // Rebuilding the databases holds up the school, so a job that keeps failing on one file does it only once.
        var newest = pending[^1].Id.ToString(CultureInfo.InvariantCulture);
        var purges = run.Problems.Count == 0 || store.Settings.Get(PurgedSetting) != newest;
        if (!store.IsEmbedded || File.Exists(store.ArchiveFile(folder.Root)))
        {
            using var table = store.OpenArchive(folder.Root);
            Delete(table, spans, JobStep.TableRowsDeleted);
            if (purges)
            {
                table.Purge();
            }
        }

        // An alert or a letter may have been on its way to the database while the person was deleted.
        foreach (var person in pending.Select(span => span.PersonId).Distinct())
        {
            store.School.Write(new PersonalRows(store.School, person).Erase(new Changes()));
        }

        if (purges)
        {
            store.Hot.Purge();
            run.Done(JobStep.Purged);
            journal.TellOtherServers();
            store.Settings.Set(PurgedSetting, newest);
        }

        if (run.Problems.Count == 0)
        {
            store.School.Write(new Changes().Delete(pending));
        }
    }

    private void Delete(SampleTables tables, SpanSet spans, JobStep step)
    {
        foreach (var series in store.Series.Find())
        {
            foreach (var range in spans.Within(series.Name, TimeRange.All))
            {
                Delete(tables.Readings, series.Key, range, step);
                if (series.Name.Channel == MatFrame.Channel)
                {
                    Delete(tables.Frames, series.Key, range, step);
                }
            }
        }
    }

    private void Delete<T>(SampleTable<T> table, SeriesKey series, TimeRange left, JobStep step)
    {
        for (var first = new Sample<T>[1]; !left.IsEmpty && table.Read(series, left, first) > 0; )
        {
            var piece = left.Within(TimeRange.DayOf(first[0].Time))
                .Within(new(first[0].Time, first[0].Time + DeleteStep));
            var rows = step == JobStep.HotRowsDeleted ? table.Count(series, piece) : 0;
            table.TryDelete(series, piece, int.MaxValue);
            left = left with { From = piece.To };
            run.Passed(step);
            Count(rows);
        }

        run.Pulse();
    }

    /// <summary>It goes by the folder, which may have parts that the index lacks. A part that cannot be read fails the job, and holds up no other.</summary>
    private void EraseText(SpanSet spans)
    {
        var rewriter = new PartRewriter(store, folder, index);
        var indexed = store.Parts.All().ToDictionary(part => part.Name);
        var parts = folder.Parts(TimeRange.All).Union(folder.PartsWithData(TimeRange.All)).Union(indexed.Keys);
        foreach (
            var name in parts
                .GroupBy(ArchiveFolder.DayOf)
                .Where(day => spans.Touches(TimeRange.DayOf(day.Key)))
                .SelectMany(day => day)
                .ToList()
        )
        {
            run.Try(() =>
            {
                if (indexed.TryGetValue(name, out var part) && !rewriter.Fits(part) && rewriter.Touches(part, spans))
                {
                    rewriter.Mend(part);
                }

                if (File.Exists(folder.ManifestPath(name)))
                {
                    Count(rewriter.Erase(name, spans));
                }
                else if (part is null)
                {
                    throw new ArchiveException($"{folder.ManifestPath(name)} is missing. Put it back from a backup.");
                }
            });
        }
    }

    private void Count(long rows) => run.Progress(run.Job.RowsDone + rows, 0);
}
