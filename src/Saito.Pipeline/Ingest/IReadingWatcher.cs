using Saito.Pipeline.Devices;
using Saito.Pipeline.Records;

namespace Saito.Pipeline.Ingest;

/// <summary>
/// Sees live readings as they go into the journal, duplicates and late data included, but not replays or imports.
/// Times are on the server's clock: a wrong clock's are corrected, and none is more than a second ahead of receipt.
/// A reading is seen a second time if its time proves to have been wrong, and a hub's repeats are seen too.
/// It is called on the connections' threads, several at once, so it has to be quick and must not block or throw.
/// </summary>
public interface IReadingWatcher
{
    /// <param name="series">What the slots of the rows and frames point to.</param>
    /// <param name="rows">In the order of their messages.</param>
    /// <param name="frames">In the order of their messages.</param>
    /// <param name="receivedAt">The time of receipt.</param>
    void Watch(ReadOnlySpan<Series> series, ReadOnlySpan<Row> rows, ReadOnlySpan<FrameRow> frames, long receivedAt);
}
