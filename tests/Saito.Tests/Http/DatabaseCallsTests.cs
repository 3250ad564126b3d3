using Saito.Server.Http;

namespace Saito.Tests.Http;

public sealed class DatabaseCallsTests : IDisposable
{
    // More than any pool has threads.
    private const int StuckCalls = 40;

    private readonly TestPipeline _pipeline = new();
    private readonly TaskCompletionSource _release = new();
    private readonly DatabaseCalls _database;

    public DatabaseCallsTests() => _database = new DatabaseCalls(_pipeline.Writer, TimeProvider.System);

    public void Dispose()
    {
        _release.SetResult();
        _database.Dispose();
        _pipeline.Dispose();
    }

    [Fact]
    public async Task ATapRunsWhileReportsExportsAndDownloadsAreAllStuck()
    {
        for (var i = 0; i < StuckCalls; i++)
        {
            _ = _database.Reports.RunAsync(Hang, default);
            _ = _database.Exports.RunAsync(Hang, default);
            _ = _database.Downloads.RunAsync(Hang, default);
        }

        Assert.Equal("saved", await _database.RunAsync(() => "saved", default));
    }

    [Fact]
    public async Task StaffSignInWhileTheDatabaseHoldsEveryTap()
    {
        for (var i = 0; i < StuckCalls; i++)
        {
            _ = _database.RunAsync(Hang, default);
        }

        Assert.Equal("signed in", await _database.SignIns.RunAsync(() => "signed in", default));
    }

    private bool Hang() => _release.Task.Wait(Timeout.Infinite);
}
