namespace Saito.Classroom.Alerts.Rules;

/// <summary>One episode. Times are in <c>UnixTime</c>, on the readings' own clock.</summary>
/// <param name="Id">Stays the same when the alert is upgraded and when it ends.</param>
/// <param name="Since">When the limit was first passed.</param>
/// <param name="Start">When the alert fired at its present severity.</param>
/// <param name="Why">One plain sentence.</param>
public sealed record Alert(
    Guid Id,
    string Device,
    string? WearerId,
    string Channel,
    AlertKind Kind,
    Severity Severity,
    long Since,
    long Start,
    double Value,
    double Limit,
    string Why
)
{
    public long? End { get; init; }
}
