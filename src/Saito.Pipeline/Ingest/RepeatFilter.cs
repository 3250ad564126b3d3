using System.Runtime.InteropServices;
using Saito.Pipeline.Clocks;
using Saito.Pipeline.Devices;
using Saito.Pipeline.Payloads;
using Saito.Pipeline.Records;
using Saito.Storage;

namespace Saito.Pipeline.Ingest;

/// <summary>
/// Keeps a hub's repeated values out of storage. A value from a hub's cache may be a steady measurement or a dead
/// sensor's last, and nothing tells which. So it is watched, but only for as long as a real one could stay the same.
/// </summary>
internal sealed class RepeatFilter(Record record, WatchedReadings watched, Skipped skipped)
{
    /// <param name="message">It has been dated.</param>
    /// <param name="listener">See <see cref="LastRelayedValue.Listener"/>.</param>
    /// <param name="isStored">False if the message is only watched.</param>
    public void DropRepeats(Message message, int? listener, bool isStored)
    {
        var kept = message.Start.Rows;
        for (var index = kept; index < record.Rows.Count; index++)
        {
            var row = record.Rows[index];
            var series = record.Series[row.Slot];
            var relayed = new LastRelayedValue(row.Value, message.ReceivedAt, listener);
            var last = isStored ? series.LastStoredValue : series.LastWatchedValue;
            if (last is not null && relayed.Repeats(last))
            {
                Drop(series, row, last, message.ReceivedAt);
                continue;
            }

            record.Rows[kept++] = row;
            series.LastWatchedValue = relayed;
            if (isStored)
            {
                series.LastStoredValue = relayed;
            }
        }

        CollectionsMarshal.SetCount(record.Rows, kept);
        watched.TrimShifts();
    }

    // Each is shorter than the time after which the rules call that sensor stuck. A cuff measures once, so its
    // repeats must not pass for a second measurement that confirms the first.
    private static long BelievableFor(string channel) =>
        channel switch
        {
            "bp_sys" or "bp_dia" => 0,
            "hr" => 2 * UnixTime.Minute,
            "core_temp" => 50 * UnixTime.Minute,
            _ => 15 * UnixTime.Minute,
        };

    private void Drop(Series series, Row row, LastRelayedValue last, long receivedAt)
    {
        skipped.Add(SkipReason.Repeat);
        series.Device.Clock.NoteOutcome(
            new HeldReading
            {
                Channel = series.Channel,
                StoredTime = row.Time,
                Value = row.Value,
                Outcome = WriteOutcome.NotWritten,
            }
        );

        // A second Bluetooth gateway heard the very same broadcast, which the watchers have had.
        if (last.Listener is null && receivedAt - last.Time < BelievableFor(series.Channel))
        {
            watched.Add(new Row(row.Slot, Math.Min(row.Time, receivedAt), row.Value));
        }
    }
}
