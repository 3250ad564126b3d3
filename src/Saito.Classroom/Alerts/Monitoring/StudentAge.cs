using Saito.Storage.School;

namespace Saito.Classroom.Alerts.Monitoring;

public static class StudentAge
{
    /// <summary>In whole years, or null if the date of birth is unknown.</summary>
    public static int? AgeOn(this Person student, DateOnly day) =>
        student.BornDay is { } born ? (int)((day.DayNumber - born) / 365.25) : null;
}
