using Saito.Storage;

namespace Saito.Classroom.Alerts.Rules;

/// <summary>
/// Silence in a lesson, of a device or of one vital sign. It goes by the time of receipt, so a sensor that sends in
/// batches is given longer.
/// </summary>
/// <param name="what">What is missing, as the alert words it.</param>
/// <param name="startTimeout">How long the first reading may take.</param>
internal sealed class SignalRule(RuleContext context, string what, long startTimeout, string channel = "")
{
    private const long ShortestRecovery = 10 * UnixTime.Second;

    private readonly Episode _episode = context.NewEpisode(AlertKind.SignalLost);
    private Deliveries _deliveries;
    private string _channel = channel;
    private long _timeout = startTimeout;
    private long _endedAt;
    private bool _pointsToMapping;

    // How long the signal must be back before the alert ends, so that a patchy signal is one alert.
    private long _recoveryTime;

    public long LastArrival { get; private set; }

    /// <summary>When the latest silence ended.</summary>
    public long ResumedAt { get; private set; }

    public bool IsOpen => _episode.IsOpen;

    public bool IsOverdue => context.Now - LastArrival >= _timeout;

    public void RecordArrival(string channel)
    {
        var now = context.Now;
        if (now <= LastArrival)
        {
            return;
        }

        if (IsOverdue)
        {
            ResumedAt = now;
        }

        LastArrival = now;
        _channel = channel;
        _deliveries.Add(now);
        var interval = _deliveries.UsualInterval;
        _timeout = interval == 0 ? UnixTime.Minute : _deliveries.StaleAfter;

        // A slow sensor's next reading is too far off to wait for.
        if (IsOpen && (now - ResumedAt >= _recoveryTime || interval >= _recoveryTime))
        {
            _episode.End(now);
            _endedAt = now;
        }
    }

    /// <summary>Looks for a long enough silence between two times.</summary>
    public void Check(long from, long to)
    {
        if (context.Wearer.LessonSince is not { } lessonStart)
        {
            _episode.End(context.Now);
            return;
        }

        // A device that is switched on late shows its names only after its alert was raised.
        var unknownNames = LastArrival == 0 ? context.Wearer.UnknownNames : null;
        if (unknownNames is not null && !_pointsToMapping)
        {
            _episode.End(context.Now);
        }

        var since = Math.Max(LastArrival, Math.Max(from, lessonStart));
        if (IsOpen || to - since < _timeout)
        {
            return;
        }

        var isRelapse = since - _endedAt < UnixTime.Minute;
        _recoveryTime = isRelapse ? UnixTime.Minute : ShortestRecovery;
        var seconds = _timeout / UnixTime.Second;
        _pointsToMapping = unknownNames is not null;
        var advice = _pointsToMapping
            ? $" under a name that Saito knows. The device sends {unknownNames}. "
                + "If that is a vital sign, an admin must add a mapping for it on the Devices page"
            : "";
        _episode.Raise(
            Severity.Technical,
            _channel,
            since,
            since + _timeout,
            seconds,
            seconds,
            $"No current {what} has arrived for {seconds} s{advice}."
        );
    }
}
