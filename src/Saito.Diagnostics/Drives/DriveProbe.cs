using System.Diagnostics;
using Saito.Pipeline;
using Saito.Storage;

namespace Saito.Diagnostics.Drives;

/// <summary>Times a drive on a scratch file. A queue depth is that many threads with a request each. Its calls block.</summary>
public static class DriveProbe
{
    public const long LeastFileBytes = 16 << 20;
    public const long FullFileBytes = 256 << 20;

    private const int FillBytes = 1 << 20;

    // Keeps the list of times small on a drive that answers in a microsecond.
    private const int MostRequests = 1_000_000;

    public static IReadOnlyList<Pattern> Patterns { get; } =
    [
        .. from isRandom in new[] { false, true }
        from readPercent in new[] { 100, 0, 70 }
        from depth in new[] { 1, 4, 32 }
        select new Pattern(isRandom, readPercent, depth),
    ];

    /// <summary>Throws if this user cannot make a file in the folder.</summary>
    public static void EnsureWritable(string folder)
    {
        try
        {
            new UncachedFile(folder, threads: 1).Dispose();
        }
        catch (Exception error) when (error is UnauthorizedAccessException or DirectoryNotFoundException)
        {
            throw new IOException(
                error is DirectoryNotFoundException
                    ? $"There is no folder {folder}."
                    : $"This user may not make a file in {folder}.",
                error
            );
        }
    }

    /// <summary>Runs the syncs and then each pattern, for <paramref name="each"/> apiece.</summary>
    public static DriveFigures Measure(
        string folder,
        long fileBytes,
        IReadOnlyList<Pattern> patterns,
        TimeSpan each,
        Action<double> progress,
        CancellationToken cancel
    )
    {
        using var file = new UncachedFile(folder, patterns.Select(pattern => pattern.QueueDepth).Append(1).Max());
        fileBytes -= fileBytes % FillBytes;
        Fill(file, fileBytes, cancel);
        var block = UncachedFile.NewBuffer(UncachedFile.Alignment);
        var syncs = Time(
            each,
            MostRequests,
            Stopwatch.StartNew(),
            request =>
            {
                RandomAccess.Write(file[0], block, (long)request * block.Count % fileBytes);
                Disk.Sync(file[0]);
            },
            cancel
        );
        var figures = new List<PatternFigures>();
        foreach (var pattern in patterns)
        {
            figures.Add(Measure(file, fileBytes, pattern, each, cancel));
            progress((double)figures.Count / patterns.Count);

            // What one pattern left in the drive's cache is not to slow the next.
            Disk.Sync(file[0]);
        }

        return new DriveFigures(file.IsUncached, Latency.Of(syncs), figures);
    }

    /// <summary>A part of a file that was never written is read without asking the drive.</summary>
    private static void Fill(UncachedFile file, long fileBytes, CancellationToken cancel)
    {
        var block = UncachedFile.NewBuffer(FillBytes);
        for (var offset = 0L; offset < fileBytes; offset += FillBytes, cancel.ThrowIfCancellationRequested())
        {
            Random.Shared.NextBytes(block);
            RandomAccess.Write(file[0], block, offset);
        }

        Disk.Sync(file[0]);
    }

    private static PatternFigures Measure(
        UncachedFile file,
        long fileBytes,
        Pattern pattern,
        TimeSpan duration,
        CancellationToken cancel
    )
    {
        var (blocks, next, watch) = (fileBytes / pattern.BlockBytes, 0L, new Stopwatch());
        var buffers = Enumerable
            .Range(0, pattern.QueueDepth)
            .Select(_ => UncachedFile.NewBuffer(pattern.BlockBytes))
            .ToList();
        using var ready = new Barrier(pattern.QueueDepth, _ => watch.Start());
        var times = Task.WhenAll(
                buffers.Select(
                    (buffer, thread) =>
                        Blocking.Run(() =>
                        {
                            ready.SignalAndWait(cancel);
                            return Time(
                                duration,
                                MostRequests / pattern.QueueDepth,
                                watch,
                                _ => Request(thread, buffer),
                                cancel
                            );
                        })
                )
            )
            .GetAwaiter()
            .GetResult();
        return new PatternFigures(
            pattern,
            times.Sum(list => list.Count) / watch.Elapsed.TotalSeconds,
            Latency.Of(times.SelectMany(list => list))
        );

        void Request(int thread, ArraySegment<byte> buffer)
        {
            var offset =
                (pattern.IsRandom ? Random.Shared.NextInt64(blocks) : Interlocked.Increment(ref next) % blocks)
                * pattern.BlockBytes;
            if (Random.Shared.Next(100) >= pattern.ReadPercent)
            {
                RandomAccess.Write(file[thread], buffer, offset);
            }
            else if (RandomAccess.Read(file[thread], buffer, offset) != buffer.Count)
            {
                throw new IOException("The drive gave back less than was written to it.");
            }
        }
    }

    private static List<double> Time(
        TimeSpan duration,
        int most,
        Stopwatch watch,
        Action<int> request,
        CancellationToken cancel
    )
    {
        var times = new List<double>();
        do
        {
            cancel.ThrowIfCancellationRequested();
            var start = Stopwatch.GetTimestamp();
            request(times.Count);
            times.Add(Stopwatch.GetElapsedTime(start).TotalMilliseconds);
        } while (watch.Elapsed < duration && times.Count < most);
        return times;
    }
}
