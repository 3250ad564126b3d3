using Saito.Diagnostics.Drives;

namespace Saito.Diagnostics.Doctor;

/// <summary>One of the installation's folders and what was measured on its volume.</summary>
/// <param name="Role">What the folder holds.</param>
/// <param name="Folder">Its path.</param>
/// <param name="Volume">What it is on.</param>
/// <param name="Figures">Null if the volume was too full to measure, or failed.</param>
/// <param name="Failure">Why the folder cannot be written.</param>
public sealed record Drive(DriveRole Role, string Folder, Volume Volume, DriveFigures? Figures, string? Failure = null);
