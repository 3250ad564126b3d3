namespace Saito.Storage.School;

/// <summary>
/// Writes to lessons and assignments, which <see cref="RevisionTable.TryCommit"/> makes all together or not at all.
/// Each write also works out its class's next state, so that nothing has to be read back.
/// </summary>
/// <param name="stateOf">Each class as the caller saw it when deciding on the change.</param>
public class ClassChange(Func<long, ClassState> stateOf)
{
    private const string AddLessonSql = """
        INSERT INTO Lessons (Id, ClassId, FromTime, ToTime) VALUES (@Id, @ClassId, @FromTime, @ToTime)
        """;
    private const string EndLessonSql = "UPDATE Lessons SET ToTime = @ToTime WHERE Id = @Id";
    private const string AddPhaseSql = """
        INSERT INTO LessonPhases (Id, LessonId, FromTime, Step, Name, Kind, Minutes, Video)
        VALUES (@Id, @LessonId, @FromTime, @Step, @Name, @Kind, @Minutes, @Video)
        """;
    private const string AddAssignmentSql = """
        INSERT INTO Assignments (Id, Device, StudentId, ClassId, FromTime, ToTime, TakenByClassId)
        VALUES (@Id, @Device, @StudentId, @ClassId, @FromTime, @ToTime, @TakenByClassId)
        """;
    private const string UpdateAssignmentSql = """
        UPDATE Assignments
        SET StudentId = @StudentId, FromTime = @FromTime, ToTime = @ToTime, TakenByClassId = @TakenByClassId
        WHERE Id = @Id
        """;
    private const string DeleteAssignmentSql = "DELETE FROM Assignments WHERE Id = @Id";

    // In the order of the ids, so that two servers lock the same classes in the same order.
    private readonly SortedDictionary<long, ClassState> _classes = [];

    /// <summary>The classes that the change depends on, as they will be once it is committed.</summary>
    public IReadOnlyDictionary<long, ClassState> Classes => _classes;

    public bool IsEmpty => Statements.Count == 0;

    internal List<(string Sql, object Arguments)> Statements { get; } = [];

    /// <summary>
    /// Lets the change commit only if this class is still as the caller saw it.
    /// Writing to a class implies this, so it is needed only for a class that was just looked at.
    /// </summary>
    public void DependOn(long classId)
    {
        if (!_classes.ContainsKey(classId))
        {
            var seen = stateOf(classId);
            _classes[classId] = seen with { Revision = seen.Revision + 1 };
        }
    }

    public void Add(Lesson lesson)
    {
        Write(AddLessonSql, lesson);
        Update(lesson.ClassId, state => state.With(lesson));
    }

    public void End(Lesson lesson, long time)
    {
        var ended = lesson with { ToTime = time };
        Write(EndLessonSql, ended);
        Update(lesson.ClassId, state => state.With(ended));
    }

    public void AddPhase(Lesson lesson, LessonPhase phase)
    {
        Write(AddPhaseSql, phase);
        Update(lesson.ClassId, state => state.With(phase));
    }

    public void Add(params IEnumerable<Assignment> assignments)
    {
        foreach (var assignment in assignments)
        {
            Write(AddAssignmentSql, assignment);
            Update(assignment.ClassId, state => state.With(assignment));
        }
    }

    /// <summary>Changes an assignment's student or times. Its device and class stay.</summary>
    public void Save(Assignment assignment)
    {
        Write(UpdateAssignmentSql, assignment);
        Update(assignment.ClassId, state => state.With(assignment));
    }

    public void End(Assignment assignment, long time) => Save(assignment with { ToTime = time });

    /// <summary>Ends an assignment because a class takes its device, which is recorded if that is another.</summary>
    public void Take(Assignment assignment, long classId, long time) =>
        End(assignment with { TakenByClassId = classId == assignment.ClassId ? 0 : classId }, time);

    public void Delete(Assignment assignment)
    {
        Write(DeleteAssignmentSql, assignment);
        Update(assignment.ClassId, state => state.Without(assignment));
    }

    /// <summary>Makes an alert another student's, or with 0 nobody's.</summary>
    public void ReassignAlert(long alertId, long studentId) =>
        Write(AlertTable.ReassignSql, new { alertId, studentId });

    public void Add(ShakingBoutRow bout) => Write(ShakingBoutTable.InsertSql, bout);

    public void Delete(ShakingBoutRow bout) => Write(ShakingBoutTable.DeleteSql, bout);

    internal void Write(string sql, object arguments) => Statements.Add((sql, arguments));

    internal void WriteEach(string sql, IEnumerable<SchoolRow> rows)
    {
        foreach (var row in rows)
        {
            Write(sql, row);
        }
    }

    private void Update(long classId, Func<ClassState, ClassState> next)
    {
        DependOn(classId);
        _classes[classId] = next(_classes[classId]);
    }
}
