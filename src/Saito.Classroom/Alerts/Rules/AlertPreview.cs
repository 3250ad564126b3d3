using Saito.Classroom.Sway;
using Saito.Pipeline.Payloads;
using Saito.Pipeline.Queries;
using Saito.Storage;

namespace Saito.Classroom.Alerts.Rules;

/// <summary>Runs the live rules over stored readings, as if each had arrived on time. It notifies nobody.</summary>
public static class AlertPreview
{
    public const int MostReadingsOfAChannel = 20_000_000;

    /// <summary>One alert for each episode, by start. It blocks, and holds one page of each channel.</summary>
    /// <param name="sources">The devices to play together. A device's ranges must not overlap.</param>
    /// <exception cref="RangeTooLongException">A channel has too many readings in a range.</exception>
    public static IReadOnlyList<Alert> Run(
        ReadingQuery query,
        IEnumerable<(string Device, TimeRange Range)> sources,
        IEnumerable<WearerChange> changes,
        long end,
        CancellationToken cancel
    )
    {
        var channels = new List<RecordedChannel>();
        foreach (var ranges in sources.OrderBy(source => source.Range.From).GroupBy(source => source.Device))
        {
            var device = ranges.Key;
            var stored = ranges
                .Select(source => new StoredSamples(query, device, source.Range, MostReadingsOfAChannel, cancel))
                .ToList();
            foreach (var sensor in Sensor.All)
            {
                channels.Add(new(device, sensor.Channel, stored.SelectMany(part => part.Readings(sensor.Channel))));
            }

            channels.Add(new(device, MatFrame.Channel, stored.SelectMany(part => part.Frames()).Select(LoadOf)));
        }

        return new Replay(changes).Run(channels, end);
    }

    /// <summary>The same over any samples of one device, each channel's in rising time.</summary>
    public static IReadOnlyList<Alert> Run(
        string device,
        Wearer wearer,
        IEnumerable<(string Channel, IEnumerable<Sample<double>> Samples)> channels
    )
    {
        var recorded = channels.Select(channel => new RecordedChannel(device, channel.Channel, channel.Samples));
        return new Replay([new WearerChange(0, device, null, wearer)]).Run(recorded, end: null);
    }

    private static Sample<double> LoadOf(Sample<string> frame) => new(frame.Time, MatLoad.OfGrid(frame.Value).Load);
}
