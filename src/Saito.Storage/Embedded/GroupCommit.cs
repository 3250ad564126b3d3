using System.Data.Common;
using System.Runtime.ExceptionServices;
using Microsoft.Data.Sqlite;
using SQLitePCL;

namespace Saito.Storage.Embedded;

/// <summary>
/// Lets small writes that arrive together share one transaction, and so one sync of the disk. One caller commits
/// for all who are waiting, and nobody returns before the commit. Each write succeeds or is refused on its own.
/// The queue holds one write for each blocked thread, which bounds it.
/// </summary>
/// <param name="runTransaction">Runs a transaction on the writing connection.</param>
internal sealed class GroupCommit(Func<Func<DbConnection, DbTransaction, bool>, bool> runTransaction)
{
    private const string Savepoint = "grouped_write";

    // Not a Lock, which has no Wait.
    private readonly object _gate = new();
    private List<Request> _waiting = [];
    private bool _isCommitting;

    /// <summary>Keeps what <paramref name="write"/> did if it returns true. It may run on another thread.</summary>
    public bool TryWrite(Func<DbConnection, DbTransaction, bool> write)
    {
        var request = new Request(write);
        if (WaitForTurn(request) is { } group)
        {
            Commit(group);
        }

        request.Failure?.Throw();
        return request.IsKept;
    }

    private static void WriteOne(Request request, DbConnection connection, DbTransaction transaction)
    {
        transaction.Save(Savepoint);
        try
        {
            request.IsKept = request.Write(connection, transaction);
        }
        catch (SqliteException error) when (error.SqliteErrorCode == raw.SQLITE_CONSTRAINT)
        {
            request.Failure = ExceptionDispatchInfo.Capture(error);
        }

        if (!request.IsKept)
        {
            transaction.Rollback(Savepoint);
        }

        transaction.Release(Savepoint);
    }

    /// <summary>Returns the group that this thread has to commit, or null if another has done its request.</summary>
    private List<Request>? WaitForTurn(Request request)
    {
        lock (_gate)
        {
            _waiting.Add(request);
            while (_isCommitting && !request.IsDone)
            {
                Monitor.Wait(_gate);
            }

            if (request.IsDone)
            {
                return null;
            }

            var group = _waiting;
            _waiting = [];
            _isCommitting = true;
            return group;
        }
    }

    private void Commit(List<Request> group)
    {
        ExceptionDispatchInfo? failure = null;
        try
        {
            runTransaction(
                (connection, transaction) =>
                {
                    foreach (var request in group)
                    {
                        WriteOne(request, connection, transaction);
                    }

                    return true;
                }
            );
        }
        catch (Exception error)
        {
            // Nothing was committed, so every caller has to hear of it.
            failure = ExceptionDispatchInfo.Capture(error);
        }

        lock (_gate)
        {
            foreach (var request in group)
            {
                request.Failure = failure ?? request.Failure;
                request.IsDone = true;
            }

            _isCommitting = false;
            Monitor.PulseAll(_gate);
        }
    }

    private sealed class Request(Func<DbConnection, DbTransaction, bool> write)
    {
        public Func<DbConnection, DbTransaction, bool> Write => write;

        public bool IsDone { get; set; }

        public bool IsKept { get; set; }

        public ExceptionDispatchInfo? Failure { get; set; }
    }
}
