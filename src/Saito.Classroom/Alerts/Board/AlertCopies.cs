using Saito.Classroom.Alerts.Rules;
using Saito.Storage;
using Saito.Storage.School;

namespace Saito.Classroom.Alerts.Board;

/// <summary>Makes one alert of what several servers know about an episode.</summary>
internal static class AlertCopies
{
    // Servers differ by their times of receipt. A doubtful pair stays two alerts, so that an old answer can never hide a new episode.
    private const long SameOnset = 30 * UnixTime.Second;

    public static (string, string, long, string) KeyOf(AlertRow row) =>
        (row.Device, row.Channel, row.StudentId, row.Kind);

    /// <summary>Whether two servers raised these, which have the same key, for one episode.</summary>
    public static bool AreTwins(AlertRow one, AlertRow other) =>
        one.ServerId != other.ServerId
        && Math.Abs(one.Since - other.Since) <= SameOnset
        && one.Since < other.ToTime
        && other.Since < one.ToTime;

    /// <summary>Adds what <paramref name="other"/> knows. An answer belongs to a severity, so an alert that has become worse needs a new one.</summary>
    public static AlertRow Merge(AlertRow kept, AlertRow other) =>
        (Enum.Parse<Severity>(other.Severity) - Enum.Parse<Severity>(kept.Severity)) switch
        {
            > 0 => other with
            {
                Id = kept.Id,
                Revision = kept.Revision,
                ServerId = kept.ServerId,
                ToTime = kept.ToTime,
            },
            0 => kept with
            {
                AnsweredBy = kept.AnsweredBy ?? other.AnsweredBy,
                AnsweredAt = kept.AnsweredAt ?? other.AnsweredAt,
                IsMailed = kept.IsMailed || other.IsMailed,
                IsPosted = kept.IsPosted || other.IsPosted,
            },
            _ => kept,
        };
}
