namespace Saito.Diagnostics.Studies;

public enum StudyKey
{
    Natural,

    /// <summary>Saito's GUID key.</summary>
    OrderedGuid,

    /// <summary>The GUID key of the original study, which Saito does not offer.</summary>
    RandomGuid,
}
