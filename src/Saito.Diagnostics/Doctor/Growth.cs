using Saito.Pipeline.Archiving;
using Saito.Storage.Archive;

namespace Saito.Diagnostics.Doctor;

/// <summary>What a day of classes adds.</summary>
/// <param name="TableBytes">To a table, and about as much to the journal while the database is unavailable.</param>
/// <param name="TextBytes">To the text archive.</param>
/// <param name="IsMeasured">False where nothing is archived yet, so that a typical school's day stands in.</param>
public sealed record Growth(double TableBytes, double TextBytes, bool IsMeasured)
{
    private const int RecentDays = 14;
    private const double TypicalRows = 36e6;

    /// <summary>Goes by the busiest of the last archived days, as weekends would halve a mean.</summary>
    public static Growth Of(IEnumerable<Part> parts)
    {
        var recentDays = parts.GroupBy(part => part.DayStart).OrderBy(day => day.Key).TakeLast(RecentDays);
        var busiest = recentDays.MaxBy(day => day.Sum(part => part.TableBytes));
        if (busiest is null)
        {
            return new Growth(
                TypicalRows * ArchivePlan.TableBytesPerReading,
                TypicalRows * ArchivePlan.TextBytesPerReading,
                IsMeasured: false
            );
        }

        return new Growth(busiest.Sum(part => part.TableBytes), busiest.Sum(part => part.FileBytes), IsMeasured: true);
    }
}
