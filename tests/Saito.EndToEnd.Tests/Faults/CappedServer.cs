using System.Diagnostics;
using System.Net;
using System.Text;

namespace Saito.EndToEnd.Tests.Faults;

/// <summary>A server that runs out of memory if its heap passes 512 MiB.</summary>
public sealed class CappedServer : IAsyncLifetime
{
    private readonly Scratch _folder = new();

    public SaitoProcess Saito { get; private set; } = null!;

    public async ValueTask InitializeAsync() =>
        Saito = await SaitoProcess.ReadyAsync(
            SaitoProcess.Launch(
                _folder.Path,
                new Dictionary<string, string> { ["DOTNET_GCHeapHardLimit"] = "0x20000000" },
                []
            ),
            _folder.Path
        );

    public Task<Account> AddDeviceAsync(bool gateway = false) =>
        Saito.Api.AddDeviceAsync($"d{Guid.NewGuid():N}"[..9], gateway);

    public Task<(HttpStatusCode Status, string Text)> PostAsync(string path, string body, Account? device = null) =>
        PostAsync(path, new ByteArrayContent(Encoding.UTF8.GetBytes(body)), device);

    /// <summary>
    /// Fails if the answer takes the server more than 10 s of processor time, which a busy machine does not change.
    /// </summary>
    public async Task<(HttpStatusCode Status, string Text)> PostAsync(
        string path,
        HttpContent body,
        Account? device = null
    )
    {
        await Saito.Api.SettleAsync();
        var before = Saito.Child.ProcessorTime;
        var watch = Stopwatch.StartNew();
        using var request = new HttpRequestMessage(HttpMethod.Post, path)
        {
            Content = body,
            Headers = { ExpectContinue = true, Authorization = device is null ? null : new("Bearer", device.Token) },
        };
        using var response = await Saito.Api.Http.SendAsync(request);
        var text = await response.Content.ReadAsStringAsync();
        var cost = Saito.Child.ProcessorTime - before;
        TestInstallation.Log(
            $"{(int)response.StatusCode} after {cost.TotalSeconds:F2} s of processor time "
                + $"and {watch.Elapsed.TotalSeconds:F2} s in all. "
                + $"The server has peaked at {Saito.Child.PeakMemoryBytes >> 20} MB."
        );
        Assert.InRange(cost.TotalSeconds, 0, 10);
        return (response.StatusCode, text);
    }

    public ValueTask DisposeAsync()
    {
        Saito.Dispose();
        _folder.Dispose();
        return ValueTask.CompletedTask;
    }
}
