using Saito.Classroom.Alerts.Rules;
using Saito.Storage;

namespace Saito.Server.Api;

/// <summary>A row of /api/alerts/preview.</summary>
internal sealed record PreviewedAlert(
    AlertKind Kind,
    Severity Severity,
    DateTime Start,
    DateTime Since,
    DateTime? End,
    string Device,
    string Channel,
    double Value,
    double Limit,
    string Why
)
{
    public static PreviewedAlert Of(Alert alert) =>
        new(
            alert.Kind,
            alert.Severity,
            UnixTime.ToDateTime(alert.Start),
            UnixTime.ToDateTime(alert.Since),
            alert.End is { } end ? UnixTime.ToDateTime(end) : null,
            alert.Device,
            alert.Channel,
            alert.Value,
            alert.Limit,
            alert.Why
        );
}
