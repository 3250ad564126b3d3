namespace Saito.Storage.School;

/// <summary>Reads who had which device, and when. A <see cref="ClassChange"/> writes it.</summary>
public sealed class AssignmentTable
{
    private const string FindSql = "SELECT * FROM Assignments WHERE Id = @id";
    private const string EndingAtSql = """
        SELECT * FROM Assignments WHERE ClassId = @classId AND ToTime = @time ORDER BY Id
        """;
    private const string OfStudentSql = """
        SELECT * FROM Assignments
        WHERE StudentId = @studentId AND ToTime > @From AND FromTime < @To AND FromTime < ToTime
        ORDER BY FromTime DESC, Id DESC
        """;
    private const string DuringSql = """
        SELECT * FROM Assignments
        WHERE ToTime > @From AND FromTime < @To AND FromTime < ToTime
        ORDER BY ToTime DESC, Id DESC
        """;
    private const string TakenSql = """
        SELECT * FROM Assignments
        WHERE ToTime >= @since AND TakenByClassId <> 0 AND (ClassId = @classId OR TakenByClassId = @classId)
        ORDER BY ToTime DESC, Id
        """;

    private readonly Engine _engine;

    internal AssignmentTable(Engine engine) => _engine = engine;

    public Assignment? Find(long id) => _engine.Query<Assignment>(FindSql, new { id }).SingleOrDefault();

    /// <summary>The devices that a class's students have now.</summary>
    public List<Assignment> Open(long classId) => EndingAt(classId, UnixTime.End);

    /// <summary>Oldest first.</summary>
    public List<Assignment> EndingAt(long classId, long time) =>
        _engine.Query<Assignment>(EndingAtSql, new { classId, time });

    /// <summary>Those that a class lost to another or took from another, newest first.</summary>
    public List<Assignment> Taken(long classId, long since) =>
        _engine.Query<Assignment>(TakenSql, new { classId, since });

    /// <summary>Those that overlap a range, newest first.</summary>
    public List<Assignment> OfStudent(long studentId, TimeRange range) =>
        range.IsEmpty
            ? []
            : _engine.Query<Assignment>(
                OfStudentSql,
                new
                {
                    studentId,
                    range.From,
                    range.To,
                }
            );

    /// <summary>Those that overlap a range, newest first.</summary>
    public List<Assignment> During(TimeRange range) =>
        range.IsEmpty ? [] : _engine.Query<Assignment>(DuringSql, new { range.From, range.To });
}
