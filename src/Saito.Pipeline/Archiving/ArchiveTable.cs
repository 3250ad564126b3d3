using System.Buffers;
using Saito.Pipeline.Writing;
using Saito.Storage;
using Saito.Storage.Archive;
using Saito.Storage.Catalog;
using Saito.Storage.Database;
using Saito.Storage.Tables;

namespace Saito.Pipeline.Archiving;

/// <summary>
/// Keeps the archive table a copy of the parts that were most recently archived or restored, within its retention
/// and its size. It is loaded from the text, so it never holds a row that the text lacks. For one job.
/// </summary>
internal sealed class ArchiveTable(
    Store store,
    ArchiveFolder folder,
    ArchiveOptions options,
    JobRun run,
    TimeProvider clock
) : IDisposable
{
    private const int TransactionBytes = 256 << 10;

    private readonly SampleTables _tables = store.OpenArchive(folder.Root);
    private readonly BlockReader<double> _readings = new();
    private readonly BlockReader<string> _frames = new();
    private readonly HashSet<string> _unreadable = [];
    private Dictionary<SeriesKey, StoredSeries> _series = [];
    private bool _hasFailed;

    /// <summary>Loads the parts that wait, and removes those that are due. A failure here does not stop the hot table from being drained.</summary>
    public void Update(Action<Part>? afterLoad = null)
    {
        if (_hasFailed)
        {
            return;
        }

        try
        {
            ReloadIfLost();
            foreach (
                var part in store
                    .Parts.InTable()
                    .Where(part => part.TableState == TableState.Loading && !_unreadable.Contains(part.Name))
            )
            {
                MakeRoom(part.TableBytes);
                if (options.TableRetention == TimeSpan.Zero || part.TableBytes > BudgetBytes())
                {
                    store.Parts.SetState(part.Name, TableState.Out, run.Now);
                }
                else if (!run.Try(part.Frames ? () => Load(part, _frames) : () => Load(part, _readings)))
                {
                    _unreadable.Add(part.Name);
                    continue;
                }

                afterLoad?.Invoke(part);
            }

            MakeRoom(0);
        }
        catch (StoreException error)
        {
            _hasFailed = true;
            run.Problems.Add(
                $"The archive table could not be brought up to date, and the next job will try again. {error.Message}"
            );
        }
    }

    public void Dispose() => _tables.Dispose();

    /// <summary>The embedded table's file is in no backup, as the text has all its rows.</summary>
    private void ReloadIfLost()
    {
        if (store.IsEmbedded && !File.Exists(store.ArchiveFile(folder.Root)))
        {
            store
                .Parts.InTable()
                .FindAll(part => part.TableState != TableState.Loading)
                .ForEach(part =>
                    store.Parts.SetState(
                        part.Name,
                        part.TableState == TableState.In ? TableState.Loading : TableState.Out,
                        part.TableStateAt
                    )
                );
        }
    }

    private long BudgetBytes() =>
        options.TableBytes
        ?? (
            (store.IsEmbedded ? Disk.SpaceOf("archive", folder.Root).TotalBytes : store.LimitBytes() ?? long.MaxValue)
            / 4
        );

    private void MakeRoom(long bytes)
    {
        var held = store.Parts.InTable().FindAll(part => part.TableState != TableState.Loading);
        var over = held.Sum(part => part.TableBytes) + bytes - BudgetBytes();
        var due = run.Now - (long)options.TableRetention.TotalMicroseconds;
        foreach (var part in held)
        {
            if (
                (over > 0 || part.TableStateAt <= due || part.TableState == TableState.Leaving)
                && !_unreadable.Contains(part.Name)
            )
            {
                // The table may have the last good copy.
                if (!run.Try(() => new ArchiveCheck(folder).Check(part.Name)))
                {
                    _unreadable.Add(part.Name);
                    continue;
                }

                Remove(part);
                over -= part.TableBytes;
            }
        }
    }

    private void Load<T>(Part part, BlockReader<T> reader)
    {
        var (runs, borrowed, bytes) = (new List<Pending<T>>(), new List<Sample<T>[]>(), 0L);
        var blocks = store.Parts.Blocks(part.Name);
        if (!blocks.TrueForAll(block => _series.ContainsKey(block.Series)))
        {
            _series = store.Series.Find().ToDictionary(series => series.Key);
        }

        foreach (var block in blocks)
        {
            var samples = reader.Read(folder.DataPath(part.Name, part.Frames), block, _series[block.Series].Name);
            runs.Add(new Pending<T>(_series[block.Series], Borrow(samples)));
            bytes += samples.Sum(sample => Values.SizeBytes(sample.Value));
            if (bytes >= TransactionBytes || block == blocks[^1])
            {
                // A lane steps over the rows that an earlier try left.
                new Lane<T>(_tables.Of<T>(), runs, new Tally(clock)).Write();
                borrowed.ForEach(array =>
                    ArrayPool<Sample<T>>.Shared.Return(array, clearArray: !typeof(T).IsValueType)
                );
                (runs, borrowed, bytes) = ([], [], 0);
                run.Done(JobStep.TableRowsLoaded);
            }
        }

        store.Parts.SetState(part.Name, TableState.In, run.Now);

        // A new array for each block would bring on full collections, which stop the acknowledgements too.
        ArraySegment<Sample<T>> Borrow(List<Sample<T>> samples)
        {
            borrowed.Add(ArrayPool<Sample<T>>.Shared.Rent(samples.Count));
            samples.CopyTo(borrowed[^1]);
            return new(borrowed[^1], 0, samples.Count);
        }
    }

    private void Remove(Part part)
    {
        store.Parts.SetState(part.Name, TableState.Leaving, part.TableStateAt);
        foreach (var block in store.Parts.Blocks(part.Name))
        {
            // Late rows that lie within the block go with it. They too are in the text.
            _ = part.Frames
                ? _tables.Frames.TryDelete(block.Series, block.Range, int.MaxValue)
                : _tables.Readings.TryDelete(block.Series, block.Range, int.MaxValue);
            run.Done(JobStep.TableRowsDeleted);
        }

        store.Parts.SetState(part.Name, TableState.Out, run.Now);
    }
}
