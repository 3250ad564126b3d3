namespace Saito.Classroom.Alerts.Board;

/// <summary>The section <c>Escalation</c> of the configuration.</summary>
public sealed record EscalationOptions
{
    public int AfterSeconds { get; init; } = 60;

    /// <summary>Addresses, with commas between them.</summary>
    public string To { get; init; } = "";

    public Uri? Webhook { get; init; }

    public string[] Addresses() =>
        To.Split(',', StringSplitOptions.RemoveEmptyEntries | StringSplitOptions.TrimEntries);
}
