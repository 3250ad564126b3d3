using System.Runtime.InteropServices;
using Saito.Pipeline.Writing;
using Saito.Storage;
using Saito.Storage.Database;

namespace Saito.Pipeline.Archiving;

/// <summary>
/// Moves one type of sample from the hot table to text files. It writes only what the text lacks, and deletes only
/// what it has read. So it can be stopped anywhere and run again, and late or repeated readings need no special case.
/// </summary>
internal sealed class HotRowMover<T>(
    Store store,
    ArchiveFolder folder,
    ArchiveIndex index,
    ArchiveOptions options,
    JobRun run,
    TimeProvider clock,
    Action afterPart
)
{
    // A range into which late rows keep arriving is left for the next job.
    private const int MaxPasses = 4;

    private readonly PartWriter<T> _part = new(options);
    private readonly BlockReader<T> _reader = new();
    private readonly Sample<T>[] _page = new Sample<T>[Values.PageRows<T>()];

    // Read from the hot table, and to be deleted there once the part is committed.
    private readonly List<HotRange> _read = [];

    // Not deleted, because late rows arrived after the read.
    private List<HotRange> _toReadAgain = [];
    private UnstoredSamples _repeats = new(clock);

    public void Move(List<HotRange> ranges)
    {
        var days = ranges.GroupBy(range => range.Day).OrderBy(day => day.Key);
        foreach (var day in days)
        {
            folder.EnsurePresent();
            run.TryOrNoteProblem(() => MoveDay(day.Key, [.. day]));
        }
    }

    private void MoveDay(long day, List<HotRange> ranges)
    {
        _part.Clear();
        _read.Clear();
        _toReadAgain = [];
        foreach (var part in index.UnindexedParts(TimeRange.DayOf(day)))
        {
            index.CheckAndAdd(part);
        }

        for (var pass = 0; pass < MaxPasses && ranges.Count > 0; pass++)
        {
            foreach (var range in ranges)
            {
                ReadIntoPart(day, range);
            }

            Commit(day);
            ranges = _toReadAgain;
            _toReadAgain = [];
        }
    }

    private void ReadIntoPart(long day, HotRange hot)
    {
        var remaining = hot.Range;
        while (!remaining.IsEmpty)
        {
            var count = store.Hot.Of<T>().Read(hot.Series.Key, remaining, _page);
            if (count == 0)
            {
                return;
            }

            var samples = _page.AsSpan(0, count);
            var read = new HotRange(hot.Series, new TimeRange(samples[0].Time, samples[^1].Time + 1), count);
            var isLastPage = count < _page.Length;
            remaining = remaining with { From = isLastPage ? remaining.To : read.Range.To };

            _part.Add(hot.Series.Name, WithoutArchived(read, samples));
            _read.Add(read);
            if (_part.IsFull)
            {
                Commit(day);
            }

            run.Heartbeat();
        }
    }

    /// <summary>
    /// Leaves out the samples that are archived already. They will be deleted without being written, so this looks in
    /// the text itself and never in the archive table.
    /// </summary>
    private Span<Sample<T>> WithoutArchived(HotRange read, Span<Sample<T>> samples)
    {
        foreach (var block in store.Parts.Blocks(read.Series.Key, Values.AreFrames<T>(), read.Range))
        {
            var path = folder.DataPath(block.Part, block.Frames);
            var archived = CollectionsMarshal.AsSpan(_reader.Read(path, block, read.Series.Name));
            var kept = 0;
            foreach (var sample in samples)
            {
                if (!_repeats.TryAddRepeat(read.Series.Name, sample, ref archived))
                {
                    samples[kept++] = sample;
                }
            }

            samples = samples[..kept];
        }

        return samples;
    }

    /// <summary>Writes what has been read as a new part, and only then deletes it from the hot table.</summary>
    private void Commit(long day)
    {
        run.EnsureMayContinue();
        if (_part.Count > 0)
        {
            var part = folder.NewPart(day, index.Names);
            index.Commit(part, partial =>
                _part.WriteAndVerify(part, partial, () => run.MarkStepAndHeartbeat(JobStep.BlockWritten))
            );
            run.ReportProgress(index.RowsOfJob, run.Job.RowsInAll);
        }

        if (_repeats.Rejects.Count > 0)
        {
            store.Rejects.Add(_repeats.Rejects);
        }

        foreach (var read in _read)
        {
            if (!store.Hot.Of<T>().TryDelete(read.Series.Key, read.Range, most: (int)read.Rows))
            {
                _toReadAgain.Add(read);
            }

            run.MarkStepAndHeartbeat(JobStep.HotRowsDeleted);
        }

        _part.Clear();
        _read.Clear();
        _repeats = new UnstoredSamples(clock);
        afterPart();
    }
}
