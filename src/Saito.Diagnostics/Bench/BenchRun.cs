using System.Runtime.InteropServices;
using Saito.Diagnostics.Drives;
using Saito.Diagnostics.Studies;
using Saito.Pipeline;
using Saito.Storage;

namespace Saito.Diagnostics.Bench;

/// <summary>Runs the study in one place after another. Its calls block.</summary>
public sealed class BenchRun(List<StudyPlace> places, StudyPlan plan, CancellationToken cancel)
{
    private static readonly TimeSpan SyncTime = TimeSpan.FromMilliseconds(300);

    public BenchReport Run(Action<PlaceFigures, Timing, double> progress)
    {
        var started = TimeProvider.System.GetUtcNow();
        foreach (
            var folder in places.SelectMany(place =>
                place.Store.SqlServer is null
                    ? [place.Store.DataFolder, place.ArchiveFolder]
                    : new[] { place.ArchiveFolder }
            )
        )
        {
            EnsureRoom(folder);
        }

        var figures = places.ConvertAll(MeasurePlace);
        foreach (var (place, found) in places.Zip(figures))
        {
            new Study(place, plan, cancel).Run(timing =>
            {
                found.Timings.Add(timing);
                progress(
                    found,
                    timing,
                    (double)figures.Sum(each => each.Timings.Count) / (places.Count * Study.CountTimings(plan))
                );
            });
        }

        return new BenchReport(
            started,
            $"{RuntimeInformation.OSDescription} with {Environment.ProcessorCount} processors",
            plan.Rows,
            figures
        );
    }

    private PlaceFigures MeasurePlace(StudyPlace place)
    {
        var (store, product) = (place.Store, new Study(place, plan, cancel).WarmUp());
        return store.SqlServer is { } server
            ? new() { Name = $"{ScratchStore.HostOf(server)} {store.SqlDataPath}".TrimEnd(), Product = product }
            : new()
            {
                Name = store.DataFolder,
                Product = product,
                Volume = Volume.Of(store.DataFolder),
                Sync = DriveProbe
                    .Measure(store.DataFolder, DriveProbe.LeastFileBytes, [], SyncTime, _ => { }, cancel)
                    .Sync,
            };
    }

    private void EnsureRoom(string folder)
    {
        if (!Directory.Exists(folder))
        {
            throw new DirectoryNotFoundException(
                $"There is no folder {folder}. Give one that exists, on the volume to measure."
            );
        }

        var (needed, free) = (
            ((long)plan.Rows * Study.ScratchBytesPerRow) + DriveProbe.LeastFileBytes,
            Volume.Of(folder).FreeBytes
        );
        if (free < needed)
        {
            throw new IOException(
                $"{Figures.Count(plan.Rows)} rows need up to {Readable.Size(needed)} in {folder}, which has {Readable.Size(free)} free. Make room, or give fewer --rows."
            );
        }
    }
}
