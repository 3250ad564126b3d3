namespace Saito.Diagnostics.Databases;

/// <summary>Why a question has no answer, and how to get one.</summary>
public sealed record Unanswered(string Reason, string Advice);
