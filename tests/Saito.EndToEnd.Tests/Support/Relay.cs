using System.Collections.Concurrent;
using System.Net;
using System.Net.Sockets;
using Microsoft.Data.SqlClient;

namespace Saito.EndToEnd.Tests.Support;

/// <summary>A TCP relay to the test SQL Server that can be cut, go silent, or lose answers.</summary>
internal sealed class Relay : IDisposable
{
    // The traffic is encrypted, so only its size tells rows from a statement.
    private const int UploadBytes = 4_000;

    private readonly TcpListener _listener = new(IPAddress.Loopback, 0);
    private readonly ConcurrentBag<TcpClient> _ends = [];
    private volatile bool _cut;
    private volatile bool _silent;
    private int _answerToLose;

    public Relay(string connectionString)
    {
        _listener.Start();
        var target = new SqlConnectionStringBuilder(connectionString);
        var server = target.DataSource.Replace("tcp:", "", StringComparison.Ordinal).Split(',');
        target.DataSource = $"127.0.0.1,{((IPEndPoint)_listener.LocalEndpoint).Port}";
        target.TrustServerCertificate = true;
        target.ConnectRetryCount = 0;
        target.ConnectTimeout = 5;
        ConnectionString = target.ConnectionString;
        _ = AcceptAsync(server[0], server is [_, var port] ? int.Parse(port, null) : 1433);
    }

    public string ConnectionString { get; }

    /// <summary>
    /// Breaks one connection in place of the server's nth answer after an upload of rows, so the work is done and the
    /// client never hears of it.
    /// </summary>
    public async Task LoseAnswerAsync(int afterUpload)
    {
        Volatile.Write(ref _answerToLose, afterUpload);
        await Wait.UntilAsync(() => Volatile.Read(ref _answerToLose) == 0);
    }

    /// <summary>
    /// Carries nothing and closes nothing, like a host without power. A connection that sends meanwhile stays dead.
    /// </summary>
    public void Silence() => _silent = true;

    public void Cut()
    {
        _cut = true;
        while (_ends.TryTake(out var end))
        {
            end.Dispose();
        }
    }

    public void Mend()
    {
        _cut = false;
        _silent = false;
    }

    public void Dispose()
    {
        _listener.Dispose();
        Cut();
    }

    private async Task AcceptAsync(string host, int port)
    {
        while (true)
        {
            _ = CarryAsync(await _listener.AcceptTcpClientAsync(), host, port);
        }
    }

    private async Task CarryAsync(TcpClient client, string host, int port)
    {
        using var near = client;
        using var far = new TcpClient { NoDelay = true };
        near.NoDelay = true;
        _ends.Add(near);
        if (_cut)
        {
            return;
        }

        await far.ConnectAsync(host, port);
        int? answersSinceUpload = null;
        await Task.WhenAny(
            PassAsync(near.GetStream(), far.GetStream(), PassesRequest),
            PassAsync(far.GetStream(), near.GetStream(), _ => PassesAnswer())
        );

        bool PassesRequest(int bytes)
        {
            if (bytes >= UploadBytes)
            {
                answersSinceUpload = 0;
            }

            return true;
        }

        bool PassesAnswer()
        {
            answersSinceUpload++;
            if (answersSinceUpload is not { } number)
            {
                return true;
            }

            var isTheOneToLose = Interlocked.CompareExchange(ref _answerToLose, 0, number) == number;
            return !isTheOneToLose;
        }
    }

    private async Task PassAsync(Stream from, Stream to, Func<int, bool> passes)
    {
        var buffer = new byte[64 << 10];
        var isDead = false;
        int read;
        while ((read = await from.ReadAsync(buffer)) > 0 && passes(read))
        {
            isDead |= _silent;
            await to.WriteAsync(buffer.AsMemory(0, isDead ? 0 : read));
        }
    }
}
