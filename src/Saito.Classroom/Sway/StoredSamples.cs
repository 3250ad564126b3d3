using Saito.Pipeline.Payloads;
using Saito.Pipeline.Queries;
using Saito.Storage;

namespace Saito.Classroom.Sway;

/// <summary>Streams the channels of one device, up to a limit for each. Enumerating blocks.</summary>
internal sealed class StoredSamples(
    ReadingQuery query,
    string device,
    TimeRange range,
    int most,
    CancellationToken cancel
)
{
    public IEnumerable<Sample<double>> Readings(string channel) =>
        Flatten(query.Readings(new ReadingFilter(device, channel, range)));

    public IEnumerable<Sample<string>> Frames() =>
        Flatten(query.Frames(new ReadingFilter(device, MatFrame.Channel, range)));

    private IEnumerable<Sample<T>> Flatten<T>(IEnumerable<Page<T>> pages)
    {
        var count = 0;
        foreach (var (series, samples) in pages)
        {
            cancel.ThrowIfCancellationRequested();
            count += samples.Length;
            if (count > most)
            {
                throw new RangeTooLongException(
                    $"This range has more than {most} readings of {series.Channel}. Choose a shorter one."
                );
            }

            for (var index = 0; index < samples.Length; index++)
            {
                yield return samples.Span[index];
            }
        }
    }
}
