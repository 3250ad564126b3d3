using System.Globalization;
using System.Text.RegularExpressions;

namespace Saito.Pipeline.Backup;

/// <summary>What must hold of a data folder before a server starts on it.</summary>
public static partial class DataFolder
{
    /// <summary>A marker file that is in the folder from the first step of a restore to the last.</summary>
    internal const string Restoring = "RESTORING.txt";

    // The newest format of the files that have a version in their name, such as devices.v1.json.
    private const int JsonFileVersion = 1;

    public static void EnsureUsable(string folder)
    {
        if (File.Exists(Path.Combine(folder, Restoring)))
        {
            throw new InvalidDataException(
                $"A restore into {folder} has not finished. If it was stopped, delete what it wrote and restore again."
            );
        }

        foreach (var path in Directory.GetFiles(folder))
        {
            var match = VersionInName().Match(path);
            if (match.Success && int.Parse(match.Groups[1].Value, CultureInfo.InvariantCulture) > JsonFileVersion)
            {
                throw new InvalidDataException($"{path} was written by a newer Saito. Upgrade Saito.");
            }
        }
    }

    [GeneratedRegex(@"\.v([0-9]{1,9})\.(json|spool)$")]
    private static partial Regex VersionInName();
}
