using System.Diagnostics;
using Saito.Pipeline.Journal;

namespace Saito.Pipeline.Archiving;

/// <summary>
/// Makes a job rest twice as long as it works while devices are sending, because it competes with their
/// acknowledgements for the processor and often for the drive. At night it runs flat out.
/// </summary>
internal sealed class JobThrottle(JournalWriter journal)
{
    private const double RestPerWork = 2;

    // A few sensors left on overnight are no class.
    private const double BusySyncsPerSecond = 20;
    private static readonly TimeSpan LeastWork = TimeSpan.FromMilliseconds(5);
    private static readonly TimeSpan LongestRest = TimeSpan.FromMilliseconds(500);
    private static readonly TimeSpan Window = TimeSpan.FromSeconds(1);

    private readonly Stopwatch _work = Stopwatch.StartNew();
    private readonly Stopwatch _window = Stopwatch.StartNew();
    private long _syncsBeforeWindow = journal.Syncs;
    private bool _wasBusy;

    public void Rest(CancellationToken stop)
    {
        var isBusy =
            journal.Syncs - _syncsBeforeWindow > BusySyncsPerSecond * Math.Max(1, _window.Elapsed.TotalSeconds);
        if (_window.Elapsed >= Window)
        {
            (_wasBusy, _syncsBeforeWindow) = (isBusy, journal.Syncs);
            _window.Restart();
        }

        if (_work.Elapsed >= LeastWork)
        {
            if (isBusy || _wasBusy)
            {
                stop.WaitHandle.WaitOne(
                    TimeSpan.FromTicks(Math.Min(LongestRest.Ticks, (_work.Elapsed * RestPerWork).Ticks))
                );
            }

            _work.Restart();
        }
    }
}
