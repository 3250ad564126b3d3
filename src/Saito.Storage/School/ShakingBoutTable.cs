namespace Saito.Storage.School;

/// <summary>
/// The bouts of shaking from which usual movement is learned. Whether one is harmless is read from its alerts each
/// time, so changing an alert's outcome undoes whatever the old one taught.
/// </summary>
public sealed class ShakingBoutTable
{
    internal const string OfStudentSql = "SELECT * FROM ShakingBouts WHERE StudentId = @id ORDER BY FromTime DESC";
    internal const string DeleteOfStudentSql = "DELETE FROM ShakingBouts WHERE StudentId = @id";
    internal const string DeleteSql = "DELETE FROM ShakingBouts WHERE StudentId = @StudentId AND FromTime = @FromTime";

    private const string DeleteBeforeSql = "DELETE FROM ShakingBouts WHERE ToTime < @time";

    // The student may have been erased since the bout ended.
    internal const string InsertSql = """
        INSERT INTO ShakingBouts (StudentId, FromTime, ToTime, SteadySeconds, Hertz, Strength, RaisedAlert)
        SELECT @StudentId, @FromTime, @ToTime, @SteadySeconds, @Hertz, @Strength, @RaisedAlert
        WHERE EXISTS (SELECT 1 FROM People WHERE Id = @StudentId)
            AND NOT EXISTS (SELECT 1 FROM ShakingBouts WHERE StudentId = @StudentId AND FromTime = @FromTime)
        """;

    private const string AlertsDuringBout = """
        SELECT 1 FROM Alerts alert
        WHERE alert.StudentId = bout.StudentId AND alert.Since <= bout.ToTime AND alert.ToTime >= bout.FromTime
        """;

    // Any alert that was real rules a bout out, and so does one for the other wrist that nobody has judged.
    private const string HarmlessSql = $"""
        SELECT bout.* FROM ShakingBouts bout
        WHERE NOT EXISTS ({AlertsDuringBout} AND alert.Outcome = @realOutcome)
            AND NOT EXISTS ({AlertsDuringBout} AND alert.Kind = @kind AND alert.Outcome <> @falseAlarm)
            AND (bout.RaisedAlert = 0 OR EXISTS ({AlertsDuringBout} AND alert.Kind = @kind))
        """;

    private const string HarmlessOfStudentSql = $"{HarmlessSql} AND bout.StudentId = @id ORDER BY bout.FromTime";

    private const string HarmlessOfWearersSql = $"""
        {HarmlessSql}
            AND bout.StudentId IN (SELECT StudentId FROM Assignments WHERE ToTime = @endOfTime)
        """;

    private readonly Engine _engine;

    internal ShakingBoutTable(Engine engine) => _engine = engine;

    /// <summary>Newest first.</summary>
    public List<ShakingBoutRow> Of(long studentId) =>
        _engine.Query<ShakingBoutRow>(OfStudentSql, new { id = studentId });

    /// <summary>Those that may be learned from, oldest first.</summary>
    public List<ShakingBoutRow> HarmlessOf(long studentId) => QueryHarmless(HarmlessOfStudentSql, studentId);

    /// <summary>The same for every student who has a device now.</summary>
    public List<ShakingBoutRow> HarmlessOfWearers() => QueryHarmless(HarmlessOfWearersSql, id: 0);

    /// <summary>Adding a bout again changes nothing.</summary>
    public void Add(ShakingBoutRow bout) => _engine.Change(InsertSql, bout);

    public void DeleteOf(long studentId) => _engine.Change(DeleteOfStudentSql, new { id = studentId });

    public void DeleteBefore(long time) => _engine.Change(DeleteBeforeSql, new { time });

    private List<ShakingBoutRow> QueryHarmless(string sql, long id) =>
        _engine.Query<ShakingBoutRow>(
            sql,
            new
            {
                id,
                kind = "RhythmicMovement",
                realOutcome = (int)AlertOutcome.Real,
                falseAlarm = (int)AlertOutcome.FalseAlarm,
                endOfTime = UnixTime.End,
            }
        );
}
