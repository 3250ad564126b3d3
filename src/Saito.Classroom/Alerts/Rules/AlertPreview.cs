using Saito.Classroom.Sway;
using Saito.Pipeline.Payloads;
using Saito.Pipeline.Queries;
using Saito.Storage;

namespace Saito.Classroom.Alerts.Rules;

/// <summary>Runs the live rules over stored readings, as if each had arrived on time. It notifies nobody.</summary>
public static class AlertPreview
{
    public const int MostReadingsOfAChannel = 20_000_000;

    /// <summary>One alert for each episode, at the worst severity that it reached, by start. It blocks, and holds one page of each channel.</summary>
    /// <exception cref="RangeTooLongException">A channel has too many readings in the range.</exception>
    public static IReadOnlyList<Alert> Run(
        ReadingQuery query,
        string device,
        TimeRange range,
        Wearer wearer,
        CancellationToken cancel = default
    )
    {
        var stored = new StoredSamples(query, device, range, MostReadingsOfAChannel, cancel);
        var loads = stored.Frames().Select(frame => new Sample<double>(frame.Time, MatLoad.OfGrid(frame.Value).Load));
        return Run(
            device,
            wearer,
            Sensor
                .All.Select(sensor => (sensor.Channel, stored.Readings(sensor.Channel)))
                .Append((MatFrame.Channel, loads))
        );
    }

    /// <summary>The same over any samples, each channel's in rising time.</summary>
    public static IReadOnlyList<Alert> Run(
        string device,
        Wearer wearer,
        IEnumerable<(string Channel, IEnumerable<Sample<double>> Samples)> channels
    )
    {
        var alerts = new OrderedDictionary<Guid, Alert>();
        var rules = new DeviceRules(device, (_, alert) => alerts[alert.Id] = alert);
        rules.SetWearer(null, wearer, 0);
        var heads = new PriorityQueue<(Sensor Sensor, IEnumerator<Sample<double>> Samples), (long, int)>();
        foreach (var (channel, samples) in channels)
        {
            if (Sensor.Of(channel) is { } sensor)
            {
                Advance((sensor, samples.GetEnumerator()));
            }
        }

        for (var nextTick = 0L; heads.TryDequeue(out var head, out _); Advance(head))
        {
            var (time, value) = head.Samples.Current;
            if (time >= nextTick)
            {
                rules.Tick(time);
                nextTick = time + UnixTime.Second;
            }

            rules.Add(head.Sensor, time, value, time);
        }

        return [.. alerts.Values.OrderBy(alert => alert.Start)];

        void Advance((Sensor Sensor, IEnumerator<Sample<double>> Samples) head)
        {
            if (head.Samples.MoveNext())
            {
                heads.Enqueue(head, (head.Samples.Current.Time, head.Sensor.Index));
            }
            else
            {
                head.Samples.Dispose();
            }
        }
    }
}
