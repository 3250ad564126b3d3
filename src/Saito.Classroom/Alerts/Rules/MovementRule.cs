using Saito.Classroom.Alerts.Rules.Movement;
using Saito.Storage;

namespace Saito.Classroom.Alerts.Rules;

/// <summary>
/// Raises an alert for shaking of the wrist that could be a seizure, and notes everyday rhythmic movement for the tile.
/// The folder Movement does the measuring and deciding.
/// </summary>
internal sealed class MovementRule : Rule
{
    private const int RhythmicWindowsForMark = 3;

    private readonly RuleContext _context;
    private readonly Episode _episode;
    private readonly WristSampler _sampler;
    private readonly ShakingDetector _detector;
    private int _rhythmicWindows;
    private long _lastWindowTime;
    private long _lastWindowReceivedAt;
    private bool _shookLiveInLesson;

    public MovementRule(RuleContext context)
    {
        _context = context;
        _episode = context.NewEpisode(AlertKind.RhythmicMovement);
        _sampler = new WristSampler(Judge);
        _detector = new ShakingDetector(ShakingModel.Fitted, OfferForLearning);
    }

    public override void Add(in SensorReading reading) =>
        _sampler.Add(reading.Sensor.Part, reading.Time, reading.Value, reading.AfterGap);

    public override void Tick(long now)
    {
        _sampler.SkipLateAxes();
        if (now - _lastWindowReceivedAt > 2 * UnixTime.Minute)
        {
            _detector.EndBout();
        }
    }

    private void Judge(WristWindow window)
    {
        var criteria = CurrentCriteria();
        var alarm = _detector.Add(window, criteria);
        if (alarm is not null && _episode.ShouldRaise(Severity.Urgent, window.Time))
        {
            var isWeak = alarm.Value.Strength < criteria.LeastStrength;
            Raise(alarm.Value, window.Time, isWeak ? criteria.LeastFlailingStrength : criteria.LeastStrength);
        }

        var isShaking = Flailing.IsShaking(window, criteria.LeastFlailingStrength);
        if (isShaking)
        {
            // A backlog raises no alert, so staff would have no chance to call it real.
            _shookLiveInLesson = _context.Wearer.LessonSince is not null && _context.IsFresh(window.Time);
        }

        // Silence is not calm: nobody knows what the wrist did meanwhile.
        var followsSilence = window.Time - _lastWindowTime > 3 * UnixTime.Second;
        var isCalm = !isShaking && !followsSilence;
        _episode.EndAfterCalm(window.Time, isCalm, ShakingDetector.CalmSeconds);
        _lastWindowTime = window.Time;
        _lastWindowReceivedAt = _context.Now;
        MarkRhythm(window);
    }

    private ShakingCriteria CurrentCriteria()
    {
        var limits = _context.Limits;
        var hasOwnLength = _context.Wearer.Limits?.RhythmicMovementSeconds is not null;
        return new ShakingCriteria(
            limits.RhythmicMovementG,
            _context.Wearer.Limits?.RhythmicMovementG ?? Flailing.DefaultStrength,
            hasOwnLength ? (int)Math.Ceiling(limits.RhythmicMovementSeconds) : null,
            _context.Movement.Usual,
            HasOtherSign: OtherSign() is not null
        );
    }

    private string? OtherSign()
    {
        if (_context.Movement.HasHeartLeapt(_context.Now))
        {
            return " The heart rate has leapt too.";
        }

        return _context.Movement.HasLeftPlace(_context.Now) ? " The student has also left their place." : null;
    }

    private void Raise(ShakingAlarm alarm, long time, double leastStrength)
    {
        var seconds = (time - alarm.Since) / UnixTime.Second;
        var how = FormattableString.Invariant($"about {alarm.Hertz:0} times a second at {alarm.Strength:0.0} g");
        _episode.Raise(
            Severity.Urgent,
            "acc_x",
            alarm.Since,
            time,
            Math.Round(alarm.Strength, 2),
            leastStrength,
            $"The wrist has moved rhythmically for {seconds} s, {how}, which could be a seizure.{OtherSign()}"
        );
    }

    private void MarkRhythm(in WristWindow window)
    {
        _rhythmicWindows = window.IsRhythmic ? _rhythmicWindows + 1 : 0;
        if (_rhythmicWindows >= RhythmicWindowsForMark && _context.IsFresh(window.Time))
        {
            _context.Movement.NoteRhythm(_context.Now);
        }
    }

    private void OfferForLearning(ShakingBout bout)
    {
        if (_shookLiveInLesson)
        {
            _context.Movement.NoteBout(bout);
        }
    }
}
