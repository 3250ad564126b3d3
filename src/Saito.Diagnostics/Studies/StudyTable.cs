using System.Data;
using Dapper;
using Microsoft.Data.Sqlite;
using Saito.Storage;
using Saito.Storage.SqlServer;

namespace Saito.Diagnostics.Studies;

public enum StudyKey
{
    Natural,

    /// <summary>Saito's GUID key.</summary>
    OrderedGuid,

    /// <summary>The GUID key of the original study, which Saito does not offer.</summary>
    RandomGuid,
}

/// <summary>A scratch table of readings, used in the ways that Saito avoids: a statement and a commit for each row, and random keys.</summary>
public sealed class StudyTable
{
    private const string NaturalWhere = " WHERE DeviceId = @device AND ChannelId = @channel AND Time = @time";
    private const string InsertNaturalSql =
        "INSERT INTO $table$ (DeviceId, ChannelId, Time, Value) VALUES (@device, @channel, @time, @value)";
    private const string InsertGuidSql =
        "INSERT INTO $table$ (Id, DeviceId, ChannelId, Time, Value) VALUES (@id, @device, @channel, @time, @value)";
    private const string SelectNaturalSql = "SELECT Value FROM $table$" + NaturalWhere;
    private const string SelectGuidSql = "SELECT Value FROM $table$ WHERE Id = @id";
    private const string DeleteNaturalSql = "DELETE FROM $table$" + NaturalWhere;
    private const string DeleteGuidSql = "DELETE FROM $table$ WHERE Id = @id";
    private const string CountSql = "SELECT COUNT(*) FROM $table$";
    private const string TruncateSql = "TRUNCATE TABLE $table$";
    private const string DeleteAllSql = "DELETE FROM $table$";

    private readonly Engine _engine;
    private readonly string _table;
    private readonly StudyKey _key;
    private readonly (string Insert, string Select, string Delete) _statements;

    internal StudyTable(Engine engine, string table, StudyKey key)
    {
        (_engine, _table, _key) = (engine, table, key);
        _statements =
            key == StudyKey.Natural
                ? (Named(InsertNaturalSql), Named(SelectNaturalSql), Named(DeleteNaturalSql))
                : (Named(InsertGuidSql), Named(SelectGuidSql), Named(DeleteGuidSql));
    }

    public void Insert(SeriesKey series, Sample<double> sample)
    {
        var arguments = Arguments(series, sample.Time);
        arguments.Add("value", sample.Value);
        Commit(_statements.Insert, arguments);
    }

    public double? Select(SeriesKey series, long time) =>
        _engine.Read(connection => connection.ExecuteScalar<double?>(_statements.Select, Arguments(series, time)));

    public void Delete(SeriesKey series, long time) => Commit(_statements.Delete, Arguments(series, time));

    /// <summary>Saito's own bulk load, with only the keys changed.</summary>
    public void LoadWithRandomGuids(IReadOnlyList<Run<double>> runs, CancellationToken cancel) =>
        _engine.Write(
            (connection, transaction) =>
            {
                // On a hard disk, one such batch can take minutes.
                if (_engine is SqlServerEngine server)
                {
                    server.BulkCopy(connection, transaction, _table, runs, (series, time) =>
                        cancel.IsCancellationRequested ? throw new OperationCanceledException(cancel) : Id(series, time)
                    );
                    return;
                }

                using var loader = new RandomGuidLoader(((SqliteConnection)connection).Handle!, _table);
                foreach (var run in runs)
                {
                    cancel.ThrowIfCancellationRequested();
                    loader.Insert(run);
                }
            }
        );

    /// <summary>Leaves this many used connections in the pool, so that no timing pays for signing in.</summary>
    public void Connect(int connections) =>
        _engine.Read(connection =>
        {
            if (connections > 1)
            {
                Connect(connections - 1);
            }

            return connection.ExecuteScalar(_statements.Select, Arguments(default, 0));
        });

    public long Count() =>
        _engine.Read(connection => connection.ExecuteScalar<long>(Named(CountSql), commandTimeout: 0));

    public void Clear() =>
        Commit(Named(_engine is SqlServerEngine ? TruncateSql : DeleteAllSql), new DynamicParameters());

    // SQL Server commits a lone statement by itself. A transaction around it would add two round trips that the original did not have.
    private void Commit(string sql, DynamicParameters arguments) =>
        _ =
            _engine is SqlServerEngine
                ? _engine.Read(connection => connection.Execute(sql, arguments)) > 0
                : _engine.TryWrite((connection, transaction) => connection.Execute(sql, arguments, transaction) >= 0);

    private string Named(string sql) => sql.Replace("$table$", _table, StringComparison.Ordinal);

    private object Id(SeriesKey series, long time) =>
        _key == StudyKey.OrderedGuid ? _engine.GuidArgument(series, time)
        : _engine is SqlServerEngine ? new Guid(RandomGuid.Of(series, time))
        : RandomGuid.Of(series, time);

    private DynamicParameters Arguments(SeriesKey series, long time)
    {
        var arguments = new DynamicParameters();
        arguments.Add("device", series.Device);
        arguments.Add("channel", series.Channel);
        arguments.Add("time", _engine.TimeArgument(time), _engine is SqlServerEngine ? DbType.DateTime2 : null);
        if (_key != StudyKey.Natural)
        {
            arguments.Add("id", Id(series, time));
        }

        return arguments;
    }
}
