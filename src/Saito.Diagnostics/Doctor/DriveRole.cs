namespace Saito.Diagnostics.Doctor;

public enum DriveRole
{
    Journal,

    /// <summary>The embedded database and its log.</summary>
    Database,
    Archive,
}
