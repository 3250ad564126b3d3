using System.Data;
using Dapper;
using Microsoft.Data.Sqlite;
using Saito.Storage;
using Saito.Storage.SqlServer;

namespace Saito.Diagnostics.Studies;

/// <summary>
/// A scratch table of readings, used in the ways that Saito avoids: a statement and a commit for each row, and random
/// keys.
/// </summary>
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
    private readonly string _insertSql;
    private readonly string _selectSql;
    private readonly string _deleteSql;

    internal StudyTable(Engine engine, string table, StudyKey key)
    {
        _engine = engine;
        _table = table;
        _key = key;
        var isNatural = key == StudyKey.Natural;
        _insertSql = Named(isNatural ? InsertNaturalSql : InsertGuidSql);
        _selectSql = Named(isNatural ? SelectNaturalSql : SelectGuidSql);
        _deleteSql = Named(isNatural ? DeleteNaturalSql : DeleteGuidSql);
    }

    public void Insert(SeriesKey series, Sample<double> sample)
    {
        var arguments = Arguments(series, sample.Time);
        arguments.Add("value", sample.Value);
        Commit(_insertSql, arguments);
    }

    public double? Select(SeriesKey series, long time) =>
        _engine.Read(connection => connection.ExecuteScalar<double?>(_selectSql, Arguments(series, time)));

    public void Delete(SeriesKey series, long time) => Commit(_deleteSql, Arguments(series, time));

    /// <summary>
    /// A bulk load like Saito's, with only the keys changed. On a hard disk, one batch can take minutes.
    /// </summary>
    public void LoadWithRandomGuids(IReadOnlyList<Run<double>> runs, CancellationToken cancel)
    {
        if (_engine is SqlServerEngine server)
        {
            _engine.Write((connection, transaction) => server.BulkCopy(connection, transaction, _table, runs, NextId));
        }
        else
        {
            _engine.Write((connection, _) => LoadSqlite((SqliteConnection)connection, runs, cancel));
        }

        object NextId(SeriesKey series, long time)
        {
            cancel.ThrowIfCancellationRequested();
            return Id(series, time);
        }
    }

    /// <summary>Leaves this many used connections in the pool, so that no timing pays for signing in.</summary>
    public void Connect(int connections) =>
        _engine.Read(connection =>
        {
            if (connections > 1)
            {
                Connect(connections - 1);
            }

            return connection.ExecuteScalar(_selectSql, Arguments(default, 0));
        });

    public long Count() =>
        _engine.Read(connection => connection.ExecuteScalar<long>(Named(CountSql), commandTimeout: 0));

    public void Clear() =>
        Commit(Named(_engine is SqlServerEngine ? TruncateSql : DeleteAllSql), new DynamicParameters());

    private void LoadSqlite(SqliteConnection connection, IReadOnlyList<Run<double>> runs, CancellationToken cancel)
    {
        using var loader = new RandomGuidLoader(connection.Handle!, _table);
        foreach (var run in runs)
        {
            cancel.ThrowIfCancellationRequested();
            loader.Insert(run);
        }
    }

    private void Commit(string sql, DynamicParameters arguments)
    {
        if (_engine is SqlServerEngine)
        {
            // SQL Server commits a lone statement by itself. A transaction around it would add two round trips that
            // the original study did not have.
            _engine.Read(connection => connection.Execute(sql, arguments));
        }
        else
        {
            _engine.Write((connection, transaction) => connection.Execute(sql, arguments, transaction));
        }
    }

    private string Named(string sql) => sql.Replace("$table$", _table, StringComparison.Ordinal);

    private object Id(SeriesKey series, long time)
    {
        if (_key == StudyKey.OrderedGuid)
        {
            return _engine.GuidArgument(series, time);
        }

        var bytes = RandomGuid.Of(series, time);
        return _engine is SqlServerEngine ? new Guid(bytes) : bytes;
    }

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
