using Saito.Classroom.District;
using Saito.Pipeline.Ingest;
using Saito.Pipeline.Writing;

namespace Saito.Classroom.Attendance;

/// <summary>Turns stored badge scans into check-ins, and queues the e-mails that are due. For one thread.</summary>
internal sealed class ArrivalRecorder(
    School school,
    CheckIns checkIns,
    ArrivalMail mail,
    Peers peers,
    ReadingWriter writer,
    IUpstreamBacklog upstream,
    TimeProvider clock
)
{
    /// <summary>How often it looks while no new scan arrives.</summary>
    private static readonly TimeSpan IdlePeriod = TimeSpan.FromSeconds(5);
    private static readonly TimeSpan CatchUpTime = TimeSpan.FromSeconds(5);

    private long _scansRead = -1;
    private long _recordedAt;

    public void Record(CancellationToken stop)
    {
        var scans = checkIns.Scans;
        var hasNewScans = scans != _scansRead;
        var isDue = hasNewScans || clock.GetElapsedTime(_recordedAt) >= IdlePeriod;
        if (!isDue || school.State.People.Count == 0)
        {
            return;
        }

        // Nobody is reported missing while their scan may still be in the journal.
        if (hasNewScans && !writer.CatchUpAsync(CatchUpTime, stop).GetAwaiter().GetResult())
        {
            return;
        }

        checkIns.ReadScans(scans, othersStore: peers.Count > 0);
        mail.Write(scansMayWait: upstream.MayHoldMessages);
        _scansRead = scans;
        _recordedAt = clock.GetTimestamp();
    }
}
