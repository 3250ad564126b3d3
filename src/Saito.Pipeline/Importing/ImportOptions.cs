namespace Saito.Pipeline.Importing;

public enum DateOrder
{
    Dmy,
    Mdy,
}

public enum DecimalMark
{
    Point,
    Comma,
}

/// <summary>A file's name, and the answers to what the file itself may leave open.</summary>
public sealed record ImportOptions
{
    /// <summary>The file's name. Only Empatica's files are recognised by it.</summary>
    public string Name { get; init; } = "";

    /// <summary>The device of the rows that do not name one.</summary>
    public string? Device { get; init; }

    public TimeZoneInfo? Zone { get; init; }

    /// <summary>The time that a table's seconds count from.</summary>
    public string? Start { get; init; }

    public DateOrder? Dates { get; init; }

    public DecimalMark? Decimals { get; init; }

    /// <summary>Each is OLD=NEW, and reads a column as if its heading were NEW. An empty NEW leaves it out.</summary>
    public IReadOnlyList<string> Columns { get; init; } = [];
}
