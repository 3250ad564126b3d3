using System.Runtime.InteropServices;
using Saito.Pipeline.Writing;
using Saito.Storage;
using Saito.Storage.Database;

namespace Saito.Pipeline.Archiving;

/// <summary>
/// Moves one kind of sample from the hot table to text. It writes only what the text lacks and deletes only what it has read,
/// so it can be stopped anywhere and run again, and late or repeated readings need no case of their own.
/// </summary>
internal sealed class HotMover<T>(
    Store store,
    ArchiveFolder folder,
    ArchiveIndex index,
    ArchiveOptions options,
    JobRun run,
    TimeProvider clock,
    Action afterPart
)
{
    // A stretch into which late rows keep falling is left for the next job.
    private const int Passes = 4;

    private readonly PartWriter<T> _part = new(options);
    private readonly BlockReader<T> _reader = new();
    private readonly Sample<T>[] _page = new Sample<T>[Values.PageRows<T>()];
    private readonly List<HotRange> _read = [];
    private List<HotRange> _again = [];
    private Tally _repeats = new(clock);

    public void Move(List<HotRange> stretches)
    {
        foreach (
            var day in stretches.GroupBy(stretch => UnixTime.StartOfDay(stretch.Range.From)).OrderBy(day => day.Key)
        )
        {
            folder.EnsurePresent();
            run.Try(() => MoveDay(day.Key, [.. day]));
        }
    }

    private void MoveDay(long day, List<HotRange> stretches)
    {
        _part.Clear();
        _read.Clear();
        _again = [];
        index.Unknown(TimeRange.DayOf(day)).ForEach(index.Adopt);
        for (var pass = 0; pass < Passes && stretches.Count > 0; pass++)
        {
            stretches.ForEach(stretch => Gather(day, stretch));
            Commit(day);
            (stretches, _again) = (_again, []);
        }
    }

    private void Gather(long day, HotRange stretch)
    {
        for (
            var left = stretch.Range;
            !left.IsEmpty && store.Hot.Of<T>().Read(stretch.Series.Key, left, _page) is > 0 and var count;
            run.Pulse()
        )
        {
            var read = stretch with { Range = new TimeRange(_page[0].Time, _page[count - 1].Time + 1), Rows = count };
            left = left with { From = count < _page.Length ? left.To : read.Range.To };
            _part.Add(stretch.Series.Name, WithoutArchived(read, _page.AsSpan(0, count)));
            _read.Add(read);
            if (_part.IsFull)
            {
                Commit(day);
            }
        }
    }

    /// <summary>Looks in the text itself, never the archive table, because what is found here will be deleted without being written.</summary>
    private Span<Sample<T>> WithoutArchived(HotRange read, Span<Sample<T>> samples)
    {
        foreach (var block in store.Parts.Blocks(read.Series.Key, Values.AreFrames<T>(), read.Range))
        {
            var archived = CollectionsMarshal.AsSpan(
                _reader.Read(folder.DataPath(block.Part, block.Frames), block, read.Series.Name)
            );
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

    private void Commit(long day)
    {
        run.EnsureWanted();
        if (_part.Count > 0)
        {
            var part = folder.NewPart(day, index.Names);
            index.Commit(part, partial => _part.WriteAndVerify(part, partial, () => run.Done(JobStep.BlockWritten)));
            run.Progress(index.RowsOfJob, run.Job.RowsInAll);
        }

        if (_repeats.Rejects.Count > 0)
        {
            store.Rejects.Add(_repeats.Rejects);
        }

        foreach (var read in _read)
        {
            if (!store.Hot.Of<T>().TryDelete(read.Series.Key, read.Range, most: (int)read.Rows))
            {
                _again.Add(read);
            }

            run.Done(JobStep.HotRowsDeleted);
        }

        _part.Clear();
        _read.Clear();
        _repeats = new Tally(clock);
        afterPart();
    }
}
