using Saito.Storage;

namespace Saito.Classroom.Alerts.Rules.Movement;

/// <summary>Decides, from one wrist's windows, when shaking could be a seizure.</summary>
/// <param name="onBout">Is given each finished bout that could be learned from.</param>
/// <param name="seconds">How long steady shaking must last. Only the fitting program changes it.</param>
internal sealed class ShakingDetector(
    ShakingModel model,
    Action<ShakingBout> onBout,
    int seconds = ShakingDetector.DefaultSeconds
)
{
    public const int DefaultSeconds = UsualMovement.DefaultSeconds;

    /// <summary>A bout, and its alert, end after this long without shaking.</summary>
    public const int CalmSeconds = 20;

    // With another sign of trouble, a third of the time is enough.
    private const int OtherSignFactor = 3;
    private const int ShortRunSeconds = DefaultSeconds / OtherSignFactor;

    // A convulsion can look like sawing, so that excuses shaking only for so long.
    private const int LongestWorkSeconds = 60;

    // A student's own length, which is at most 45 s, may be spread over 10 seconds for every 7.
    private const int MostWindows = 64;
    private const long WindowLength = 2 * UnixTime.Second;

    // Oldest first.
    private readonly WristWindow[] _windows = new WristWindow[MostWindows];
    private int _count;
    private BoutTracker? _bout;

    /// <summary>Takes the next window, and gives an alarm for as long as the shaking calls for one.</summary>
    public ShakingAlarm? Add(in WristWindow window, in ShakingCriteria criteria)
    {
        Remember(window);
        if (window.Time - _bout?.LastSteadyAt > CalmSeconds * UnixTime.Second)
        {
            EndBout();
        }

        if (!Flailing.IsShaking(window, criteria.LeastFlailingStrength))
        {
            return null;
        }

        var shortRun = SteadyRun(ShortRunSeconds, criteria.LeastStrength);

        // One more, as the first window may have caught only a moment of the shaking.
        var longRun = SteadyRun(seconds + 1, criteria.LeastStrength)
            ?? FlailingRun(seconds + 1, criteria.LeastFlailingStrength);
        var longRunSeconds = longRun is null ? LongestWorkSeconds : seconds;
        longRun ??= WorkLikeRun(LongestWorkSeconds + 1, criteria.LeastStrength);
        if ((shortRun ?? longRun) is { } median)
        {
            var runSeconds = shortRun is null ? longRunSeconds : ShortRunSeconds;
            _bout ??= new BoutTracker(StartOfLast(runSeconds), runSeconds - 1);
            _bout.AddSecond(window.Time, median);
            _bout.WasAlarming |= longRun is not null;
        }

        var alarm = criteria.OwnSeconds is { } ownSeconds
            ? JudgeByOwnLength(ownSeconds, criteria.LeastStrength, longRun)
            : JudgeByUsualMovement(criteria, shortRun, longRun);
        if (alarm is not null && _bout is not null)
        {
            _bout.RaisedAlert = true;
        }

        return alarm;
    }

    /// <summary>Call it when the band has gone silent.</summary>
    public void EndBout()
    {
        if (_bout is not { } bout)
        {
            return;
        }

        _bout = null;

        // A bout that only learning kept quiet teaches nothing, or the wait would creep up with nobody's say-so.
        var isWorthLearning = !bout.WasAlarming && bout.SteadySeconds > 2 * seconds / 3;
        if (bout.RaisedAlert)
        {
            onBout(bout.ToBout());
        }
        else if (isWorthLearning)
        {
            onBout(bout.ToBout() with { SteadySeconds = Math.Min(bout.SteadySeconds, seconds) });
        }
    }

    private void Remember(in WristWindow window)
    {
        var sinceLast = _count == 0 ? 0 : window.Time - _windows[_count - 1].Time;
        if (sinceLast < 0 || sinceLast > (WristSampler.MaxWaitSeconds * UnixTime.Second) + WindowLength)
        {
            EndBout();
            _count = 0;
        }

        if (_count == MostWindows)
        {
            _windows.AsSpan(1).CopyTo(_windows);
            _count--;
        }

        _windows[_count++] = window;
    }

    /// <summary>The median of the last so many windows, if they are steady shaking.</summary>
    private WristWindow? SteadyRun(int length, double leastStrength)
    {
        if (_count < length || !ShakingModel.IsShaking(_windows[_count - 1], leastStrength))
        {
            return null;
        }

        var summary = ShakingSummary.Of(
            _windows.AsSpan(_count - length, length),
            ShakingModel.IsShaking,
            leastStrength
        );
        return model.IsSteady(summary, leastStrength) ? summary.Median : null;
    }

    private WristWindow? WorkLikeRun(int length, double leastStrength)
    {
        if (_count < length || !_windows[_count - 1].IsLikeWork)
        {
            return null;
        }

        var windows = _windows.AsSpan(_count - length, length);
        var summary = ShakingSummary.Of(windows, ShakingModel.IsShaking, leastStrength);
        return model.IsSteadyEvenIfLikeWork(summary, leastStrength) ? summary.Median : null;
    }

    private WristWindow? FlailingRun(int length, double leastStrength)
    {
        if (_count < length)
        {
            return null;
        }

        var summary = ShakingSummary.Of(_windows.AsSpan(_count - length, length), Flailing.IsShaking, leastStrength);
        return Flailing.IsSteady(summary, leastStrength) ? summary.Median : null;
    }

    private ShakingAlarm? JudgeByUsualMovement(in ShakingCriteria criteria, WristWindow? shortRun, WristWindow? longRun)
    {
        var run = criteria.HasOtherSign ? shortRun ?? longRun : longRun;
        if (run is not { } median || _bout is not { } bout)
        {
            return null;
        }

        var needed = criteria.Usual.SecondsNeeded(median.Hertz, median.Strength);
        if (criteria.HasOtherSign)
        {
            needed /= OtherSignFactor;
        }

        // Learning only ever lengthens the wait.
        var mustWait = needed > (criteria.HasOtherSign ? ShortRunSeconds : seconds) && bout.SteadySeconds < needed;
        return mustWait ? null : new ShakingAlarm(bout.From, median.Hertz, median.Strength);
    }

    // A shorter length never alerts later than the default would, and a longer one never sooner.
    private ShakingAlarm? JudgeByOwnLength(int ownSeconds, double leastStrength, WristWindow? longRun)
    {
        if (ownSeconds == 0)
        {
            return null;
        }

        var counted = CountOwnLength(ownSeconds, leastStrength);
        if (ownSeconds > seconds)
        {
            return _bout?.WasAlarming == true ? counted : null;
        }

        if (counted is null && longRun is { } median)
        {
            return new ShakingAlarm(StartOfLast(seconds), median.Hertz, median.Strength);
        }

        return counted;
    }

    private ShakingAlarm? CountOwnLength(int ownSeconds, double leastStrength)
    {
        var newest = _windows[_count - 1];
        if (!ShakingModel.IsStrongShaking(newest, leastStrength))
        {
            return null;
        }

        var found = 0;
        var longestSpread = Math.Min(_count, ownSeconds * 10 / 7);
        for (var spread = 1; spread <= longestSpread; spread++)
        {
            if (ShakingModel.IsStrongShaking(_windows[_count - spread], leastStrength) && ++found == ownSeconds)
            {
                return new ShakingAlarm(StartOfLast(spread), newest.Hertz, newest.Strength);
            }
        }

        return null;
    }

    private long StartOfLast(int windows) => _windows[_count - windows].Time - WindowLength;
}
