namespace Saito.Storage.School;

public sealed record Lesson : SpanRow;
