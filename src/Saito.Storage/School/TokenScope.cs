namespace Saito.Storage.School;

public enum TokenScope
{
    /// <summary>Metrics and counts, with no health data.</summary>
    Monitor = 0,

    /// <summary>Also every reading.</summary>
    Read = 1,

    Admin = 2,
}
