namespace Saito.Storage.School;

/// <summary>The spans of readings that wait to be erased.</summary>
public sealed class ErasureTable
{
    private const string PendingSql = "SELECT * FROM ErasureSpans ORDER BY Id";
    private const string CountSql = "SELECT COUNT(*) FROM ErasureSpans";
    private const string CountOfPersonSql = "SELECT COUNT(*) FROM ErasureSpans WHERE PersonId = @personId";
    private const string DeleteSql = "DELETE FROM ErasureSpans WHERE Id = @Id";

    private readonly Engine _engine;

    internal ErasureTable(Engine engine) => _engine = engine;

    /// <summary>Oldest first.</summary>
    public List<ErasureSpan> Pending() => _engine.Query<ErasureSpan>(PendingSql);

    public bool AnyPending() => _engine.Query<int>(CountSql).Single() > 0;

    public bool IsPending(long personId) => _engine.Query<int>(CountOfPersonSql, new { personId }).Single() > 0;

    public void Delete(IReadOnlyList<ErasureSpan> spans) => _engine.Change(DeleteSql, spans);
}
