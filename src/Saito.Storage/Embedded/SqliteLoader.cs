using System.Numerics;
using Microsoft.Data.Sqlite;
using Saito.Storage.Tables;
using SQLitePCL;
using static Saito.Storage.Embedded.SqliteNative;

namespace Saito.Storage.Embedded;

/// <summary>SQLite's bulk load: prepared inserts of up to 64 rows, which name their series once.</summary>
internal sealed unsafe class SqliteLoader(sqlite3 database, string table, KeyKind key) : IDisposable
{
    private const int LargestPower = 6;
    private const nint CopyNow = -1;

    // The statement at index n inserts 2^n rows.
    private readonly sqlite3_stmt?[] _statements = new sqlite3_stmt?[LargestPower + 1];

    public void Insert<T>(Run<T> run)
    {
        var id = stackalloc byte[ReadingGuid.SizeBytes];
        for (ReadOnlySpan<Sample<T>> left = run.Samples; !left.IsEmpty; )
        {
            var power = Math.Min(BitOperations.Log2((uint)left.Length), LargestPower);
            var statement = _statements[power] ??= Prepare(1 << power);
            var handle = statement.DangerousGetHandle();
            var index = 0;
            var status =
                BindInteger(handle, ++index, run.Series.Device) | BindInteger(handle, ++index, run.Series.Channel);
            foreach (ref readonly var sample in left[..(1 << power)])
            {
                status |= BindInteger(handle, ++index, sample.Time);
                status |=
                    typeof(T) == typeof(double)
                        ? BindNumber(handle, ++index, (double)(object)sample.Value!)
                        : raw.sqlite3_bind_text(statement, ++index, (string)(object)sample.Value!);
                if (key == KeyKind.Guid)
                {
                    ReadingGuid.Write(new Span<byte>(id, ReadingGuid.SizeBytes), run.Series, sample.Time);
                    status |= BindBlob(handle, ++index, id, ReadingGuid.SizeBytes, CopyNow);
                }
            }

            try
            {
                SqliteException.ThrowExceptionForRC(
                    status == raw.SQLITE_OK ? raw.sqlite3_step(statement) : status,
                    database
                );
            }
            finally
            {
                raw.sqlite3_reset(statement);
            }

            left = left[(1 << power)..];
        }
    }

    public void Dispose() => Array.ForEach(_statements, statement => statement?.Dispose());

    private sqlite3_stmt Prepare(int rows)
    {
        var (id, idValue) = key == KeyKind.Guid ? (", Id", ", ?") : ("", "");

        // OR FAIL spares SQLite a journal for each statement. The caller rolls the whole transaction back anyway.
        var sql =
            $"INSERT OR FAIL INTO {table} (DeviceId, ChannelId, Time, Value{id}) VALUES "
            + string.Join(", ", Enumerable.Repeat($"(?1, ?2, ?, ?{idValue})", rows));
        SqliteException.ThrowExceptionForRC(raw.sqlite3_prepare_v2(database, sql, out var statement), database);
        return statement;
    }
}
