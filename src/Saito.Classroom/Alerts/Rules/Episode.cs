using System.Globalization;
using Saito.Storage;

namespace Saito.Classroom.Alerts.Rules;

/// <summary>
/// Keeps one episode to one alert: raised once, upgraded at most once, and ended only by a spell of good readings.
/// </summary>
internal sealed class Episode(RuleContext context, AlertKind kind)
{
    private Alert? _alert;
    private long _calmSince;

    public bool IsOpen => _alert is not null;

    /// <summary>Whether an alert of this severity would be news. Ask first, to build no sentence in vain.</summary>
    public bool ShouldRaise(Severity severity, long time) =>
        (_alert is null || _alert.Severity < severity) && context.IsFresh(time);

    public void Raise(
        Severity severity,
        string channel,
        long since,
        long time,
        double value,
        double limit,
        FormattableString why
    )
    {
        var earlier = _alert;
        _calmSince = 0;
        _alert = new Alert(
            earlier?.Id ?? Guid.CreateVersion7(),
            context.Device,
            context.WearerId,
            channel,
            kind,
            severity,
            earlier?.Since ?? since,
            time,
            value,
            limit,
            why.ToString(CultureInfo.InvariantCulture)
        );
        context.Report(earlier is null ? AlertChange.Raised : AlertChange.Upgraded, _alert);
    }

    /// <summary>Ends the alert once every reading has been calm for so many seconds.</summary>
    public void EndAfterCalm(long time, bool calm, int seconds)
    {
        if (_alert is null)
        {
            return;
        }

        if (!calm)
        {
            _calmSince = 0;
            return;
        }

        if (_calmSince == 0)
        {
            _calmSince = time;
        }

        if (time - _calmSince >= seconds * UnixTime.Second)
        {
            End(time);
        }
    }

    public void End(long time)
    {
        if (_alert is { } alert)
        {
            _alert = null;
            context.Report(AlertChange.Ended, alert with { End = Math.Max(time, alert.Start) });
        }
    }
}
