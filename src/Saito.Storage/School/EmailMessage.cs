namespace Saito.Storage.School;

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
