namespace Saito.Pipeline.Records;

/// <summary>A place in a record: how many rows and frames come before it.</summary>
internal readonly record struct RecordPosition(int Rows, int Frames);

/// <summary>The rows and frames between two places in a record.</summary>
internal readonly record struct RecordRange(RecordPosition From, RecordPosition To)
{
    public int Count => To.Rows - From.Rows + To.Frames - From.Frames;
}
