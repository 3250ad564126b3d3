using System.Diagnostics;
using System.Globalization;
using Microsoft.Extensions.Logging.Abstractions;
using Saito.Pipeline;
using Saito.Pipeline.Archiving;
using Saito.Pipeline.Jobs;
using Saito.Pipeline.Journal;
using Saito.Pipeline.Writing;
using Saito.Storage;
using Saito.Storage.Archive;
using Saito.Storage.Database;

namespace Saito.Diagnostics.Studies;

/// <summary>The timed work on one scratch store. After each timing, it checks that the rows are really there.</summary>
internal sealed class Trial(
    ScratchStore scratch,
    StudyKey key,
    StudyPlan plan,
    string dataFolder,
    string archiveFolder,
    CancellationToken cancel
)
{
    private readonly StudyRows _rows = new(scratch.Store, plan.Rows);

    public Timing InsertEachRow(int threads)
    {
        scratch.Hot.Clear();
        var timing = EachRow(Operation.Insert, threads, row =>
            scratch.Hot.Insert(_rows.KeyOf(row), _rows.SampleOf(row))
        );
        Check("rows were in the table after the inserts", scratch.Hot.Count(), timing.Rows);
        return timing;
    }

    public Timing SelectEachRow(int threads) => EachRow(Operation.Select, threads, row => Select(row));

    /// <summary>
    /// The original's four steps: select a row, write it as text, insert it into the archive table, and delete it.
    /// </summary>
    public Timing ArchiveEachRow(int threads)
    {
        var path = Path.Combine(archiveFolder, "rows.txt");
        Timing timing;
        scratch.Archived.Clear();
        using (var text = TextWriter.Synchronized(File.CreateText(path)))
        {
            timing = EachRow(Operation.Archive, threads, row =>
            {
                var series = _rows.KeyOf(row);
                var sample = Select(row);
                text.WriteLine(
                    string.Create(
                        CultureInfo.InvariantCulture,
                        $"{series.Device},{series.Channel},{UnixTime.ToDateTime(sample.Time):O},{sample.Value}"
                    )
                );
                scratch.Archived.Insert(series, sample);
                scratch.Hot.Delete(series, sample.Time);
            });
        }

        CheckArchived(File.ReadLines(path).LongCount(), timing.Rows);
        return timing;
    }

    /// <summary>Fills the table as the server's writer does: gather a batch, sort it, and write it in lanes.</summary>
    public Timing Insert(int threads)
    {
        scratch.Hot.Clear();
        var batch = new SampleBatch<double>();
        var batchRows = new WriterOptions().BatchRows;
        var watch = Stopwatch.StartNew();
        for (var row = 0; row < plan.Rows; row++)
        {
            var sample = _rows.SampleOf(row);
            batch.Add(_rows.SeriesOf(row), sample.Time, sample.Value);
            if (batch.Count >= batchRows || row == plan.Rows - 1)
            {
                WriteBatch(batch, threads);
                cancel.ThrowIfCancellationRequested();
            }
        }

        var timing = new Timing(Operation.Insert, key, Approach.Saito, threads, plan.Rows, watch.Elapsed.TotalSeconds);
        Check("rows were in the table after the load", scratch.Hot.Count(), plan.Rows);
        return timing;
    }

    /// <summary>Reads every series in pages, as a query does, and compares each row with what was written.</summary>
    public Timing Select(int threads)
    {
        var pages = Enumerable.Range(0, threads).Select(_ => new Sample<double>[Values.PageRows<double>()]).ToList();
        var lastSeriesTaken = -1;
        var matched = 0L;
        var watch = Stopwatch.StartNew();
        InParallel(pages, page =>
        {
            var series = Interlocked.Increment(ref lastSeriesTaken);
            while (series < _rows.SeriesCount)
            {
                cancel.ThrowIfCancellationRequested();
                Interlocked.Add(ref matched, CountMatchingRows(series, page));
                series = Interlocked.Increment(ref lastSeriesTaken);
            }
        });
        var timing = new Timing(Operation.Select, key, Approach.Saito, threads, plan.Rows, watch.Elapsed.TotalSeconds);
        Check("rows were read back as written", matched, plan.Rows);
        return timing;
    }

    /// <summary>
    /// Runs the server's archive job, which has one thread: write the text, read it back, delete the hot rows, load the
    /// archive table.
    /// </summary>
    public Timing Archive()
    {
        scratch.Archived.Clear();
        using var journal = new JournalWriter(
            new JournalOptions { Folder = Path.Combine(dataFolder, "journal") },
            TimeProvider.System,
            NullLogger<JournalWriter>.Instance
        );
        var options = new ArchiveOptions { Folder = archiveFolder, TableBytes = long.MaxValue };
        using var jobRunner = new JobRunner(
            scratch.Store,
            journal,
            options,
            TimeProvider.System,
            NullLogger<JobRunner>.Instance
        );
        jobRunner.ClaimFolder();
        var job = jobRunner.Queue(JobKind.Archive, TimeRange.All);
        var watch = Stopwatch.StartNew();
        jobRunner.RunDueJobs(cancel);
        var timing = new Timing(Operation.Archive, key, Approach.Saito, 1, plan.Rows, watch.Elapsed.TotalSeconds);
        if (scratch.Store.Jobs.Find(job.Id)!.Problem is { } problem)
        {
            throw new InvalidDataException($"The archive job failed. {problem}");
        }

        CheckArchived(scratch.Store.Parts.All().Sum(part => part.Samples), plan.Rows);
        return timing;
    }

    private void WriteBatch(SampleBatch<double> batch, int threads)
    {
        var runs = batch.TakeSorted();
        if (key == StudyKey.RandomGuid)
        {
            var runsPerThread = (runs.Count + threads - 1) / threads;
            var shares = runs.Select(run => run.Run).Chunk(runsPerThread);
            InParallel(shares, share => scratch.Hot.LoadWithRandomGuids(share, cancel));
        }
        else
        {
            var lanes = Lane<double>.Split(
                scratch.Store.Hot.Readings,
                runs,
                threads,
                new UnstoredSamples(TimeProvider.System)
            );
            InParallel(lanes, lane => lane.Write());
        }
    }

    /// <summary>Has the threads take one row after another, until the rows or the time run out.</summary>
    private Timing EachRow(Operation operation, int threads, Action<long> work)
    {
        var rowsTaken = 0L;
        var watch = Stopwatch.StartNew();
        InParallel(Enumerable.Range(0, threads), _ => TakeRows());
        var rowsDone = Math.Min(rowsTaken, plan.Rows);
        return new Timing(operation, key, Approach.RowAtATime, threads, rowsDone, watch.Elapsed.TotalSeconds);

        void TakeRows()
        {
            do
            {
                var row = Interlocked.Increment(ref rowsTaken) - 1;
                if (row >= plan.Rows)
                {
                    return;
                }

                cancel.ThrowIfCancellationRequested();
                work(row);
            } while (plan.Budget == TimeSpan.Zero || watch.Elapsed < plan.Budget);
        }
    }

    private Sample<double> Select(long row)
    {
        var sample = _rows.SampleOf(row);
        var matches = scratch.Hot.Select(_rows.KeyOf(row), sample.Time) == sample.Value;
        Check("rows matched a key and its value", found: matches ? 1 : 0, expected: 1);
        return sample;
    }

    private long CountMatchingRows(int series, Sample<double>[] page)
    {
        long row = series;
        var matched = 0L;
        var unread = TimeRange.All;
        while (true)
        {
            var count = scratch.Store.Hot.Readings.Read(_rows.KeyOf(series), unread, page);
            for (var i = 0; i < count; i++)
            {
                if (page[i] == _rows.SampleOf(row))
                {
                    matched++;
                }

                row += _rows.SeriesCount;
            }

            if (count < page.Length)
            {
                return matched;
            }

            unread = unread with { From = page[^1].Time + 1 };
        }
    }

    private void CheckArchived(long inText, long rows)
    {
        Check("rows were in the text", inText, rows);
        Check("rows were in the archive table", scratch.Archived.Count(), rows);
        Check("rows were left in the hot table", scratch.Hot.Count(), plan.Rows - rows);
    }

    /// <summary>Gives each item a thread of its own, and waits for them all.</summary>
    private static void InParallel<T>(IEnumerable<T> items, Action<T> work)
    {
        var threads = items.Select(item => DedicatedThread.Run(() => work(item)));
        Task.WhenAll(threads).GetAwaiter().GetResult();
    }

    private static void Check(string what, long found, long expected)
    {
        if (found != expected)
        {
            throw new InvalidDataException(
                $"A count is wrong, so no timing can be trusted: {found} {what}, and not {expected}. "
                    + "Check the drive and the database."
            );
        }
    }
}
