using Microsoft.Data.Sqlite;
using Saito.Storage;
using Saito.Storage.Embedded;
using Saito.Storage.Tables;
using SQLitePCL;

namespace Saito.Diagnostics.Studies;

/// <summary>
/// Loads SQLite with random keys, which the server's loader cannot write. Its statements have the same form and size
/// as the server's, so that a difference in speed comes from the keys.
/// </summary>
internal sealed class RandomGuidLoader(sqlite3 database, string table) : IDisposable
{
    private const int RowsPerStatement = 64;

    // SQLITE_TRANSIENT, which makes SQLite copy the bytes at once.
    private const nint CopyNow = -1;

    private readonly Dictionary<int, sqlite3_stmt> _statementsByRows = [];

    public void Insert(Run<double> run)
    {
        ReadOnlySpan<Sample<double>> samples = run.Samples;
        for (var start = 0; start < samples.Length; start += RowsPerStatement)
        {
            var rows = Math.Min(RowsPerStatement, samples.Length - start);
            Insert(run.Series, samples.Slice(start, rows));
        }
    }

    public void Dispose()
    {
        foreach (var statement in _statementsByRows.Values)
        {
            statement.Dispose();
        }
    }

    private unsafe void Insert(SeriesKey series, ReadOnlySpan<Sample<double>> samples)
    {
        var statement = StatementFor(samples.Length);
        var handle = statement.DangerousGetHandle();
        var id = stackalloc byte[ReadingGuid.SizeBytes];
        var parameter = 1;
        Check(SqliteNative.BindInteger(handle, parameter++, series.Device));
        Check(SqliteNative.BindInteger(handle, parameter++, series.Channel));
        foreach (var sample in samples)
        {
            RandomGuid.Write(new Span<byte>(id, ReadingGuid.SizeBytes), series, sample.Time);
            Check(SqliteNative.BindInteger(handle, parameter++, sample.Time));
            Check(SqliteNative.BindNumber(handle, parameter++, sample.Value));
            Check(SqliteNative.BindBlob(handle, parameter++, id, ReadingGuid.SizeBytes, CopyNow));
        }

        Check(raw.sqlite3_step(statement));
        Check(raw.sqlite3_reset(statement));
    }

    private sqlite3_stmt StatementFor(int rows)
    {
        if (!_statementsByRows.TryGetValue(rows, out var statement))
        {
            var values = string.Join(", ", Enumerable.Repeat("(?1, ?2, ?, ?, ?)", rows));
            var sql = $"INSERT OR FAIL INTO {table} (DeviceId, ChannelId, Time, Value, Id) VALUES {values}";
            Check(raw.sqlite3_prepare_v2(database, sql, out statement));
            _statementsByRows[rows] = statement;
        }

        return statement;
    }

    private void Check(int status) => SqliteException.ThrowExceptionForRC(status, database);
}
