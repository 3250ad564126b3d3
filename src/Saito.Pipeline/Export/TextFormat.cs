namespace Saito.Pipeline.Export;

public enum TextFormat
{
    Csv,

    /// <summary>One array of objects.</summary>
    Json,
}
