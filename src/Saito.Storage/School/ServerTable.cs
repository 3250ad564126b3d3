using Dapper;

namespace Saito.Storage.School;

/// <summary>The servers that run on this database, and the lessons that each of them watches.</summary>
public sealed class ServerTable
{
    private const string ServersSql = "SELECT * FROM Servers";
    private const string WatchesSql = "SELECT * FROM Watches";
    private const string SaveServerSql = """
        UPDATE Servers SET Beat = @Beat WHERE Id = @Id;
        INSERT INTO Servers (Id, Beat) SELECT @Id, @Beat WHERE NOT EXISTS (SELECT 1 FROM Servers WHERE Id = @Id)
        """;
    private const string DeleteServerSql = "DELETE FROM Servers WHERE Id = @Id";
    private const string AddWatchSql = """
        INSERT INTO Watches (Id, ServerId, LessonId)
        SELECT @Id, @ServerId, @LessonId WHERE NOT EXISTS (SELECT 1 FROM Watches WHERE Id = @Id)
        """;
    private const string DeleteWatchSql = "DELETE FROM Watches WHERE Id = @Id";

    private readonly Engine _engine;

    internal ServerTable(Engine engine) => _engine = engine;

    public List<ServerRow> All() => _engine.Query<ServerRow>(ServersSql);

    public List<WatchRow> Watches() => _engine.Query<WatchRow>(WatchesSql);

    public void SaveHeartbeat(
        ServerRow self,
        IReadOnlyList<ServerRow> silentServers,
        IReadOnlyList<WatchRow> newWatches,
        IReadOnlyList<WatchRow> endedWatches
    ) =>
        _engine.Write(
            (connection, transaction) =>
            {
                connection.Execute(SaveServerSql, self, transaction);
                connection.Execute(DeleteServerSql, silentServers, transaction);
                connection.Execute(AddWatchSql, newWatches, transaction);
                connection.Execute(DeleteWatchSql, endedWatches, transaction);
            }
        );

    public void Delete(long id) => _engine.Change(DeleteServerSql, new { Id = id });
}
