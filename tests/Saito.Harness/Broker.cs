namespace Saito.Harness;

/// <summary>
/// Mosquitto on a loopback port that stays the same over restarts. It queues without limit, and saves its sessions when
/// asked to stop.
/// </summary>
public sealed class Broker : IDisposable
{
    public const string Absent = "Mosquitto is not installed.";

    public static readonly string? Program = Child.Find("mosquitto");

    private Child? _child;

    public Scratch Folder { get; } = new();

    public int Port { get; } = Ports.Free();

    public string Address => $"mqtt://127.0.0.1:{Port}";

    public Child Child => _child!;

    public async Task StartAsync(params IEnumerable<string> settings)
    {
        await File.WriteAllLinesAsync(
            Folder["mosquitto.conf"],
            [
                $"user {Environment.UserName}",
                "log_dest stderr",
                "persistence true",
                $"persistence_location {Folder.Path}/",
                "max_queued_messages 0",
                "set_tcp_nodelay true",
                $"listener {Port} 127.0.0.1",
                .. settings.DefaultIfEmpty("allow_anonymous true"),
            ]
        );
        _child?.Dispose();
        _child = new Child(Program ?? throw new FileNotFoundException(Absent), ["-c", Folder["mosquitto.conf"]]);
        await Wait.UntilAsync(() => _child.Errors.Contains(" running", StringComparison.Ordinal) || _child.HasExited);
        if (_child.HasExited)
        {
            throw new InvalidOperationException(_child.Errors);
        }
    }

    public void Dispose()
    {
        _child?.Dispose();
        Folder.Dispose();
    }
}
