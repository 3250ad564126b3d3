using Saito.EndToEnd.Tests.Support;

namespace Saito.EndToEnd.Tests.Faults;

/// <summary>Publishes heart rates twice a second, until it is disposed.</summary>
internal sealed class Pulse : IDisposable
{
    private readonly CancellationTokenSource _stop = new();
    private readonly RawMqttClient _client;
    private int _acknowledged;

    /// <param name="port">Of Saito or of a broker.</param>
    /// <param name="sender">Who signs in.</param>
    /// <param name="rate">In beats a minute.</param>
    /// <param name="qos">At 1, one message is in flight, so the pulse stops while it is not acknowledged.</param>
    /// <param name="devices">Those that a gateway sends for. Without any, the sender sends for itself.</param>
    public Pulse(int port, Account sender, int rate, int qos, params string[] devices)
    {
        _client = RawMqttClient.Connect(port, sender);
        Assert.True(_client.IsWelcome);
        Task.Factory.StartNew(
            () => Beat(rate, qos, devices.Length > 0 ? devices : [sender.Name]),
            CancellationToken.None,
            TaskCreationOptions.LongRunning,
            TaskScheduler.Default
        );
    }

    public int Acknowledged => Volatile.Read(ref _acknowledged);

    public void Dispose()
    {
        _stop.Cancel();
        _client.Dispose();
    }

    private void Beat(int rate, int qos, string[] devices)
    {
        for (var beat = 0; !_stop.IsCancellationRequested; beat++)
        {
            foreach (var device in devices)
            {
                _client.Send(RawMqttClient.Message($"saito/{device}", $$"""{"hr":{{rate + (beat % 3)}}}""", qos));
                if (qos > 0 && _client.Receive() is not null)
                {
                    Interlocked.Increment(ref _acknowledged);
                }
            }

            Thread.Sleep(500);
        }
    }
}
