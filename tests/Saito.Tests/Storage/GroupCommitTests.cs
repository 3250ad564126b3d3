using Dapper;
using Microsoft.Data.Sqlite;
using Saito.Storage.Embedded;

namespace Saito.Tests.Storage;

/// <summary>Each test's writes arrive while an earlier transaction is still committing.</summary>
public sealed class GroupCommitTests : IDisposable
{
    private readonly SqliteConnection _connection = new("Data Source=:memory:");
    private readonly ManualResetEventSlim _firstHasBegun = new();
    private readonly ManualResetEventSlim _firstMayCommit = new();
    private readonly GroupCommit _group;
    private int _commits;

    public GroupCommitTests()
    {
        _connection.Open();
        _connection.Execute("CREATE TABLE Numbers (Number INTEGER PRIMARY KEY)");
        _group = new GroupCommit(write =>
        {
            _firstHasBegun.Set();
            _firstMayCommit.Wait();
            using var transaction = _connection.BeginTransaction();
            write(_connection, transaction);
            transaction.Commit();
            _commits++;
            return true;
        });
    }

    private IEnumerable<int> Stored => _connection.Query<int>("SELECT Number FROM Numbers WHERE Number > 0");

    public void Dispose()
    {
        _connection.Dispose();
        _firstHasBegun.Dispose();
        _firstMayCommit.Dispose();
    }

    [Fact]
    public async Task WritesThatWaitShareOneCommit()
    {
        await WriteTogetherAsync(() => Insert(1), () => Insert(2), () => Insert(3));

        Assert.Equal([1, 2, 3], Stored);
        Assert.Equal(2, _commits);
    }

    [Fact]
    public async Task AWriteThatIsWithdrawnOrRefusedLeavesNothingAndSpoilsNoOther()
    {
        var results = await WriteTogetherAsync(
            () => Insert(1),
            () => Insert(2) && false,
            () => Insert(3) && Insert(3),
            () => Insert(4)
        );

        Assert.Equal(["True", "False", nameof(SqliteException), "True"], results);
        Assert.Equal([1, 4], Stored);
    }

    [Fact]
    public async Task NoWriteSucceedsIfItsTransactionFails()
    {
        var results = await WriteTogetherAsync(() => Insert(1), () => throw new IOException("The disk is full."));

        Assert.Equal([nameof(IOException), nameof(IOException)], results);
        Assert.Empty(Stored);
    }

    private bool Insert(int number) => _connection.Execute("INSERT INTO Numbers VALUES (@number)", new { number }) > 0;

    /// <summary>Returns what each write returned, or the type of what it threw.</summary>
    private async Task<string[]> WriteTogetherAsync(params Func<bool>[] writes)
    {
        var first = new Thread(() => Write(() => Insert(0)));
        first.Start();
        _firstHasBegun.Wait();
        var results = new string[writes.Length];
        var threads = new List<Thread> { first };
        foreach (var (index, write) in writes.Index())
        {
            var thread = new Thread(() => results[index] = Write(write));
            threads.Add(thread);
            thread.Start();
            await Wait.UntilAsync(() => thread.ThreadState.HasFlag(ThreadState.WaitSleepJoin));
        }

        _firstMayCommit.Set();
        Assert.All(threads, thread => Assert.True(thread.Join(Wait.HangTimeout)));
        return results;
    }

    private string Write(Func<bool> write)
    {
        try
        {
            return $"{_group.TryWrite((_, _) => write())}";
        }
        catch (Exception error)
        {
            return error.GetType().Name;
        }
    }
}
