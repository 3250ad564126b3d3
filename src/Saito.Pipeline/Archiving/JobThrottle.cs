using System.Diagnostics;
using Saito.Pipeline.Journal;

namespace Saito.Pipeline.Archiving;

/// <summary>
/// Makes a job pause for twice as long as it works while devices are sending, because it competes with their
/// acknowledgements for the processor and often for the drive. When few devices send, it runs at full speed.
/// </summary>
internal sealed class JobThrottle(JournalWriter journal)
{
    private const double PausePerWork = 2;

    // High enough that a few sensors left on overnight do not count as busy.
    private const double BusySyncsPerSecond = 20;
    private static readonly TimeSpan MinWorkBetweenPauses = TimeSpan.FromMilliseconds(5);
    private static readonly TimeSpan MaxPause = TimeSpan.FromMilliseconds(500);
    private static readonly TimeSpan Window = TimeSpan.FromSeconds(1);

    private readonly Stopwatch _work = Stopwatch.StartNew();
    private readonly Stopwatch _window = Stopwatch.StartNew();
    private long _syncsBeforeWindow = journal.Syncs;
    private bool _wasBusy;

    public void Pause(CancellationToken stop)
    {
        var isBusy = IsJournalBusy();
        if (_work.Elapsed < MinWorkBetweenPauses)
        {
            return;
        }

        if (isBusy)
        {
            var pause = _work.Elapsed * PausePerWork;
            stop.WaitHandle.WaitOne(pause < MaxPause ? pause : MaxPause);
        }

        _work.Restart();
    }

    /// <summary>Whether the journal has synced often in this window of time or the one before.</summary>
    private bool IsJournalBusy()
    {
        var syncs = journal.Syncs;
        var seconds = Math.Max(1, _window.Elapsed.TotalSeconds);
        var isBusy = syncs - _syncsBeforeWindow > BusySyncsPerSecond * seconds;
        if (_window.Elapsed >= Window)
        {
            _wasBusy = isBusy;
            _syncsBeforeWindow = syncs;
            _window.Restart();
        }

        return isBusy || _wasBusy;
    }
}
