using System.Globalization;
using Saito.Storage;

namespace Saito.Classroom.Alerts.Rules;

/// <summary>
/// Keeps one episode to one alert: raised once, upgraded at most once, and ended only by a spell of good readings.
/// An alert that is found in a backlog is held back, and is raised only if its cause lasts to the backlog's end.
/// </summary>
internal sealed class Episode(RuleContext context, AlertKind kind)
{
    private Alert? _alert;
    private Alert? _heldBack;
    private long _calmSince;
    private long _lastCalm;

    public bool IsOpen => _alert is not null;

    /// <summary>Whether a stopped server left an urgent alert of this kind open for the device.</summary>
    public bool IsInherited => context.HasInherited(kind);

    /// <summary>Whether an alert of this severity would be news. Ask first, to build no sentence in vain.</summary>
    public bool ShouldRaise(Severity severity, long time)
    {
        if (_alert?.Severity >= severity || !context.IsFresh(time))
        {
            return false;
        }

        return _heldBack is null || _heldBack.Severity < severity || !MustHoldBack(_heldBack);
    }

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
        _calmSince = 0;
        var alert = new Alert(
            _alert?.Id ?? Guid.CreateVersion7(),
            context.Device,
            context.WearerId,
            channel,
            kind,
            severity,
            _alert?.Since ?? _heldBack?.Since ?? since,
            time,
            value,
            limit,
            why.ToString(CultureInfo.InvariantCulture)
        );
        if (MustHoldBack(alert))
        {
            _heldBack = alert;
        }
        else
        {
            Publish(alert);
        }
    }

    /// <summary>Raises the alert that was held back, if the backlog has ended and its cause has not.</summary>
    public void RaiseHeldBack()
    {
        if (_heldBack is not null && !MustHoldBack(_heldBack))
        {
            Publish(_heldBack);
        }
    }

    /// <summary>Ends the alert after so many seconds of calm readings. A gap neither counts nor undoes them.</summary>
    public void EndAfterCalm(in SensorReading reading, bool calm, int seconds)
    {
        if (reading.AfterGap && _calmSince != 0)
        {
            _calmSince += reading.Time - _lastCalm;
        }

        EndAfterCalm(reading.Time, calm, seconds);
    }

    /// <summary>Ends the alert once it has been calm for so many seconds.</summary>
    public void EndAfterCalm(long time, bool calm, int seconds)
    {
        if (!calm)
        {
            _calmSince = 0;
            return;
        }

        _heldBack = null;
        if (_alert is null)
        {
            return;
        }

        _lastCalm = time;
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
        _heldBack = null;
        if (_alert is { } alert)
        {
            _alert = null;
            context.Report(AlertChange.Ended, alert with { End = Math.Max(time, alert.Start) });
        }
    }

    // Silence is found by the server's clock, so it is never part of a backlog.
    private bool MustHoldBack(Alert alert) => kind != AlertKind.SignalLost && context.IsInBacklog(alert.Channel);

    private void Publish(Alert alert)
    {
        var change = _alert is null ? AlertChange.Raised : AlertChange.Upgraded;
        _alert = alert;
        _heldBack = null;
        context.Report(change, alert);
    }
}
