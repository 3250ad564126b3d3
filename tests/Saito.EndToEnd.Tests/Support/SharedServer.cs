namespace Saito.EndToEnd.Tests.Support;

/// <summary>One server for a class of tests, each of which uses devices of its own.</summary>
public sealed class SharedServer : IAsyncLifetime
{
    private SaitoProcess _saito = null!;
    private int _devices;

    public Scratch Folder { get; } = new();

    public Api Api => _saito.Api;

    public async ValueTask InitializeAsync() => _saito = await SaitoProcess.StartAsync(Folder.Path);

    public Task<Account> NewDeviceAsync(bool gateway = false) =>
        Api.AddDeviceAsync($"device-{Interlocked.Increment(ref _devices)}", gateway);

    public async Task<List<double>> ValuesAsync(Account device) =>
        [.. (await Api.ReadingsAsync($"device={device.Name}")).Select(reading => reading.Value)];

    public ValueTask DisposeAsync()
    {
        // A request or connection that throws is logged, and would otherwise pass unseen.
        var log = _saito.Child.Output + _saito.Child.Errors;
        _saito.Dispose();
        Folder.Dispose();
        Assert.DoesNotMatch("fail:|crit:|Unhandled", log);
        return ValueTask.CompletedTask;
    }
}
