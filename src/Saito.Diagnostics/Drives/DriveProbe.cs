using System.Diagnostics;
using Saito.Pipeline;
using Saito.Storage;

namespace Saito.Diagnostics.Drives;

/// <summary>
/// Times a drive on a scratch file. A queue depth is that many threads with a request each. Its calls block.
/// </summary>
public static class DriveProbe
{
    public const long LeastFileBytes = 16 << 20;
    public const long FullFileBytes = 256 << 20;

    private const int FillBytes = 1 << 20;

    // Keeps the list of times small on a drive that answers in a microsecond.
    private const int MostRequests = 1_000_000;

    public static IReadOnlyList<Pattern> Patterns { get; } = [.. AllPatterns()];

    /// <summary>Throws if this user cannot make a file in the folder.</summary>
    public static void EnsureWritable(string folder)
    {
        try
        {
            new UncachedFile(folder, threads: 1).Dispose();
        }
        catch (DirectoryNotFoundException error)
        {
            throw new IOException($"There is no folder {folder}.", error);
        }
        catch (UnauthorizedAccessException error)
        {
            throw new IOException($"This user may not make a file in {folder}.", error);
        }
    }

    /// <summary>Times the syncs and then each pattern.</summary>
    public static DriveFigures Measure(
        string folder,
        long fileBytes,
        IReadOnlyList<Pattern> patterns,
        TimeSpan timeForEach,
        Action<double> progress,
        CancellationToken cancel
    )
    {
        var threads = patterns.Select(pattern => pattern.QueueDepth).DefaultIfEmpty(1).Max();
        using var file = new UncachedFile(folder, threads);
        var usedBytes = fileBytes - (fileBytes % FillBytes);
        Fill(file, usedBytes, cancel);

        var sync = TimeSyncs(file, usedBytes, timeForEach, cancel);
        var figures = new List<PatternFigures>();
        foreach (var pattern in patterns)
        {
            figures.Add(TimePattern(file, usedBytes, pattern, timeForEach, cancel));
            progress((double)figures.Count / patterns.Count);

            // What one pattern left in the drive's cache must not slow the next.
            Disk.Sync(file[0]);
        }

        return new DriveFigures(file.IsUncached, sync, figures);
    }

    private static IEnumerable<Pattern> AllPatterns()
    {
        int[] readPercents = [100, 0, 70];
        int[] queueDepths = [1, 4, 32];
        foreach (var isRandom in new[] { false, true })
        {
            foreach (var readPercent in readPercents)
            {
                foreach (var queueDepth in queueDepths)
                {
                    yield return new Pattern(isRandom, readPercent, queueDepth);
                }
            }
        }
    }

    /// <summary>
    /// Writes the whole file first, as a part that was never written is read without asking the drive.
    /// </summary>
    private static void Fill(UncachedFile file, long fileBytes, CancellationToken cancel)
    {
        var block = UncachedFile.NewBuffer(FillBytes);
        for (var offset = 0L; offset < fileBytes; offset += FillBytes)
        {
            cancel.ThrowIfCancellationRequested();
            Random.Shared.NextBytes(block);
            RandomAccess.Write(file[0], block, offset);
        }

        Disk.Sync(file[0]);
    }

    private static Latency TimeSyncs(UncachedFile file, long fileBytes, TimeSpan duration, CancellationToken cancel)
    {
        var block = UncachedFile.NewBuffer(UncachedFile.Alignment);
        var offset = 0L;
        return Latency.Of(TimeRequests(WriteAndSync, duration, MostRequests, Stopwatch.StartNew(), cancel));

        void WriteAndSync()
        {
            RandomAccess.Write(file[0], block, offset);
            Disk.Sync(file[0]);
            offset = (offset + block.Count) % fileBytes;
        }
    }

    private static PatternFigures TimePattern(
        UncachedFile file,
        long fileBytes,
        Pattern pattern,
        TimeSpan duration,
        CancellationToken cancel
    )
    {
        var blocks = fileBytes / pattern.BlockBytes;
        var lastBlock = 0L;
        var watch = new Stopwatch();
        using var allReady = new Barrier(pattern.QueueDepth, _ => watch.Start());

        var threads = Enumerable
            .Range(0, pattern.QueueDepth)
            .Select(thread => DedicatedThread.Run(() => RunThread(thread)));
        var times = Task.WhenAll(threads).GetAwaiter().GetResult();
        var requestsPerSecond = times.Sum(ofThread => ofThread.Count) / watch.Elapsed.TotalSeconds;
        return new PatternFigures(pattern, requestsPerSecond, Latency.Of(times.SelectMany(ofThread => ofThread)));

        List<double> RunThread(int thread)
        {
            var buffer = UncachedFile.NewBuffer(pattern.BlockBytes);
            allReady.SignalAndWait(cancel);
            var mostRequests = MostRequests / pattern.QueueDepth;
            return TimeRequests(() => Request(thread, buffer), duration, mostRequests, watch, cancel);
        }

        void Request(int thread, ArraySegment<byte> buffer)
        {
            var block = pattern.IsRandom
                ? Random.Shared.NextInt64(blocks)
                : Interlocked.Increment(ref lastBlock) % blocks;
            var offset = block * pattern.BlockBytes;
            var isWrite = Random.Shared.Next(100) >= pattern.ReadPercent;
            if (isWrite)
            {
                RandomAccess.Write(file[thread], buffer, offset);
            }
            else if (RandomAccess.Read(file[thread], buffer, offset) != buffer.Count)
            {
                throw new IOException("The drive gave back less than was written to it.");
            }
        }
    }

    /// <summary>Makes the request at least once, and returns the milliseconds that each took.</summary>
    private static List<double> TimeRequests(
        Action request,
        TimeSpan duration,
        int mostRequests,
        Stopwatch watch,
        CancellationToken cancel
    )
    {
        var times = new List<double>();
        do
        {
            cancel.ThrowIfCancellationRequested();
            var start = Stopwatch.GetTimestamp();
            request();
            times.Add(Stopwatch.GetElapsedTime(start).TotalMilliseconds);
        } while (watch.Elapsed < duration && times.Count < mostRequests);
        return times;
    }
}
