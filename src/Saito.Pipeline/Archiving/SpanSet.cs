using System.Text;
using System.Text.RegularExpressions;
using Saito.Pipeline.Clocks;
using Saito.Pipeline.Payloads;
using Saito.Storage;
using Saito.Storage.Catalog;
using Saito.Storage.School;

namespace Saito.Pipeline.Archiving;

/// <summary>Says which readings and rejects belong to a person, from the times when they wore each device.</summary>
public sealed partial class SpanSet(IEnumerable<ErasureSpan> spans)
{
    private readonly ILookup<string, ErasureSpan> _ofDevice = spans.ToLookup(
        span => span.Device,
        StringComparer.Ordinal
    );

    /// <summary>
    /// A reject's time is the one in its payload, or else when it arrived. Its device is its sender, or any level of
    /// its topic, which is where a gateway names the device.
    /// </summary>
    public bool Has(Reject reject)
    {
        var devices = reject.Topic.Split('/').Append(reject.Device);
        var ranges = devices.SelectMany(RangesOfWholeDevice).ToArray();
        return ranges.Length > 0 && Has(ranges, TimeOf(reject));
    }

    /// <summary>
    /// Like <see cref="Has(Reject)"/>, but also true if only the payload names the device. Such a payload may hold
    /// other devices' values too, so this is for erasing and not for exporting.
    /// </summary>
    internal bool Mentions(Reject reject)
    {
        if (Has(reject))
        {
            return true;
        }

        var namedDevices = _ofDevice
            .Select(device => device.Key)
            .Where(device => device.Length > 0 && reject.Payload.Contains(device, StringComparison.Ordinal));
        var ranges = namedDevices.SelectMany(RangesOfWholeDevice).ToArray();
        return ranges.Length > 0 && (Has(ranges, reject.Time) || Has(ranges, TimeOf(reject)));
    }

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
    internal TimeRange[] Within(SeriesName series, TimeRange range)
    {
        var ofSeries = _ofDevice[series.Device].Where(span => span.Channel is null || span.Channel == series.Channel);
        return [.. ofSeries.Select(span => span.Range.Within(range)).Where(piece => !piece.IsEmpty)];
    }

    internal bool Touches(TimeRange range) => _ofDevice.Any(device => device.Any(span => span.Range.Overlaps(range)));

    private IEnumerable<TimeRange> RangesOfWholeDevice(string device) =>
        _ofDevice[device].Where(span => span.Channel is null).Select(span => span.Range);

    private static long TimeOf(Reject reject)
    {
        var match = TimestampField().Match(reject.Payload);
        if (!match.Success)
        {
            return reject.Time;
        }

        var text = Encoding.UTF8.GetBytes(match.Groups[1].Value);
        var isReadable = Timestamps.TryRead(text, reject.Time, TimeZoneInfo.Utc, out var time);
        return isReadable && PossibleTimes.Contains(time, reject.Time) ? time : reject.Time;
    }

    [GeneratedRegex(
        """
            "ts"\s*:\s*"?([0-9][0-9TZ:.+-]*)
            """
    )]
    private static partial Regex TimestampField();
}
