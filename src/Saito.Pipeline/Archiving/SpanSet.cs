using System.Text;
using System.Text.RegularExpressions;
using Saito.Pipeline.Payloads;
using Saito.Storage;
using Saito.Storage.Catalog;
using Saito.Storage.School;

namespace Saito.Pipeline.Archiving;

/// <summary>Says which readings and rejects lie in some spans of some devices.</summary>
public sealed partial class SpanSet(IEnumerable<ErasureSpan> spans)
{
    private readonly ILookup<string, ErasureSpan> _ofDevice = spans.ToLookup(
        span => span.Device,
        StringComparer.Ordinal
    );

    /// <summary>A reject goes by the time that its payload names, and otherwise by when it came. A gateway's names the device in its topic.</summary>
    public bool Has(Reject reject)
    {
        var ranges = reject
            .Topic.Split('/')
            .Append(reject.Device)
            .SelectMany(device => _ofDevice[device])
            .Where(span => span.Channel is null)
            .Select(span => span.Range)
            .ToArray();
        return ranges.Length > 0 && Has(ranges, TimeOf(reject));
    }

    /// <summary>Also the rejects that name a device only in their payload. That may hold other devices' values too, so it is for erasing and not for handing out.</summary>
    internal bool Mentions(Reject reject) =>
        Has(reject)
        || _ofDevice.Any(device =>
            device.Key.Length > 0
            && reject.Payload.Contains(device.Key, StringComparison.Ordinal)
            && device.Any(span =>
                span.Channel is null && (span.Range.Contains(reject.Time) || span.Range.Contains(TimeOf(reject)))
            )
        );

    internal static bool Has(TimeRange[] ranges, long time)
    {
        foreach (var range in ranges)
        {
            if (range.Contains(time))
            {
                return true;
            }
        }

        return false;
    }

    /// <summary>The pieces of a range that are in a series' spans.</summary>
    internal TimeRange[] Within(SeriesName series, TimeRange range) =>
        [
            .. _ofDevice[series.Device]
                .Where(span => (span.Channel ?? series.Channel) == series.Channel)
                .Select(span => span.Range.Within(range))
                .Where(piece => !piece.IsEmpty),
        ];

    internal bool Touches(TimeRange range) =>
        _ofDevice.Any(device => device.Any(span => !span.Range.Within(range).IsEmpty));

    private static long TimeOf(Reject reject) =>
        Stamp().Match(reject.Payload) is { Success: true } stamp
        && Timestamps.TryRead(
            Encoding.UTF8.GetBytes(stamp.Groups[1].Value),
            reject.Time,
            TimeZoneInfo.Utc,
            out var time
        )
        && Message.IsSound(time, reject.Time)
            ? time
            : reject.Time;

    [GeneratedRegex(
        """
            "ts"\s*:\s*"?([0-9][0-9TZ:.+-]*)
            """
    )]
    private static partial Regex Stamp();
}
