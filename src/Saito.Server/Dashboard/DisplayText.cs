using System.Globalization;
using Saito.Storage.School;

namespace Saito.Server.Dashboard;

/// <summary>Things as the pages word them.</summary>
internal static class DisplayText
{
    public static string Minute(int minute) => $"{minute / 60:D2}:{minute % 60:D2}";

    public static string Day(int? day) =>
        day is { } number ? DateOnly.FromDayNumber(number).ToString("yyyy-MM-dd", CultureInfo.InvariantCulture) : "";

    public static string Timetable(IEnumerable<Slot> slots) =>
        string.Join(
            "; ",
            slots
                .GroupBy(slot => $"{Minute(slot.StartMinute)} to {Minute(slot.EndMinute)}")
                .Select(time => $"{string.Join(", ", time.Select(slot => slot.DayOfWeek.ToString()[..3]))} {time.Key}")
                .DefaultIfEmpty("No timetable")
        );

    public static string Kind(PhaseKind kind) =>
        kind is PhaseKind.Sitting or PhaseKind.Standing ? $"{kind} meditation" : kind.ToString();
}
