namespace Saito.Diagnostics.Doctor;

/// <summary>From best to worst.</summary>
public enum Verdict
{
    Sound,
    NotChecked,
    Warning,

    /// <summary>Readings or alerts will be lost or held up, or the server will not start. The command fails.</summary>
    Fault,
}
