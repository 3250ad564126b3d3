using System.ComponentModel.DataAnnotations.Schema;

namespace Saito.Storage.School;

/// <summary>One for each person and day.</summary>
[Table("CheckIns")]
public sealed record CheckIn : SchoolRow
{
    public required long PersonId { get; init; }

    public required int SchoolDay { get; init; }

    /// <summary>When it was made, or undone.</summary>
    public required long Time { get; init; }

    /// <summary>The teacher who tapped, or the reader.</summary>
    public required string Source { get; init; }

    public bool IsUndone { get; init; }
}

/// <summary>What the driver counted. Its id stands for a class and a day.</summary>
[Table("HeadCounts")]
public sealed record HeadCount : SchoolRow
{
    public required int Students { get; init; }

    public required int Aides { get; init; }
}

public enum MailState
{
    Waiting = 0,

    /// <summary>Being handed over. One that a crash leaves here may have gone, so only an admin sends it again.</summary>
    Sending = 1,
    Sent = 2,
    Failed = 3,
}

[Table("Outbox")]
public sealed record EmailMessage : SchoolRow
{
    public long PersonId { get; init; }

    public required long CreatedAt { get; init; }

    public long DueAt { get; init; }

    public required string Recipient { get; init; }

    public required string Subject { get; init; }

    public required string Body { get; init; }

    public MailState State { get; init; }

    public int Tries { get; init; }

    public string? Problem { get; init; }
}
