using System.Globalization;
using System.Text.RegularExpressions;

namespace Saito.Pipeline.Backup;

/// <summary>What must hold of a data folder before a server starts on it.</summary>
public static partial class DataFolder
{
    /// <summary>It is in the folder from the first step of a restore to the last.</summary>
    internal const string Restoring = "RESTORING.txt";

    private const int SmallFileVersion = 1;

    public static void EnsureUsable(string folder)
    {
        if (File.Exists(Path.Combine(folder, Restoring)))
        {
            throw new InvalidDataException(
                $"A restore into {folder} has not finished. If it was stopped, delete what it wrote and restore again."
            );
        }

        if (
            Array.Find(Directory.GetFiles(folder), path =>
                Versioned().Match(path) is { Success: true } name
                && int.Parse(name.Groups[1].Value, CultureInfo.InvariantCulture) > SmallFileVersion
            ) is
            { } newer
        )
        {
            throw new InvalidDataException($"{newer} was written by a newer Saito. Upgrade Saito.");
        }
    }

    [GeneratedRegex(@"\.v([0-9]{1,9})\.json$")]
    private static partial Regex Versioned();
}
