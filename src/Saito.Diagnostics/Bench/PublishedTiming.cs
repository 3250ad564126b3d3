using Saito.Diagnostics.Studies;

namespace Saito.Diagnostics.Bench;

/// <summary>
/// A figure of the original study, which worked row by row on SQL Server 2014. It names no key for its archive runs.
/// </summary>
public sealed record PublishedTiming(string Drive, Operation Operation, StudyKey? Key, int Threads, double Seconds)
{
    public const int Rows = 16_000_000;

    public static List<PublishedTiming> All =>
        [
            .. Line("HDD", Operation.Insert, StudyKey.Natural, 7689, 3479, 2174),
            .. Line("SSD", Operation.Insert, StudyKey.Natural, 3632, 1543, 969),
            .. Line("Optane", Operation.Insert, StudyKey.Natural, 1316, 583, 373),
            .. Line("HDD", Operation.Insert, StudyKey.RandomGuid, 9842, 7342, 5391),
            .. Line("SSD", Operation.Insert, StudyKey.RandomGuid, 4744, 2501, 1496),
            .. Line("Optane", Operation.Insert, StudyKey.RandomGuid, 2263, 1580, 1051),
            .. Line("HDD", Operation.Archive, null, 14117, 7397, 5015),
            .. Line("SSD", Operation.Archive, null, 6376, 4540, 3096),
            .. Line("Optane", Operation.Archive, null, 2972, 1833, 1201),
        ];

    public double RowsPerSecond => Rows / Seconds;

    private static PublishedTiming[] Line(
        string drive,
        Operation operation,
        StudyKey? key,
        int secondsWith1Thread,
        int secondsWith16Threads,
        int secondsWith32Threads
    ) =>
        [
            new(drive, operation, key, 1, secondsWith1Thread),
            new(drive, operation, key, 16, secondsWith16Threads),
            new(drive, operation, key, 32, secondsWith32Threads),
        ];
}
