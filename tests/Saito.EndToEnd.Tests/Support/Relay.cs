using System.Collections.Concurrent;
using System.Net;
using System.Net.Sockets;
using Microsoft.Data.SqlClient;

namespace Saito.EndToEnd.Tests.Support;

/// <summary>A cable to the test SQL Server that can be pulled out.</summary>
internal sealed class Relay : IDisposable
{
    private readonly TcpListener _listener = new(IPAddress.Loopback, 0);
    private readonly ConcurrentBag<TcpClient> _ends = [];
    private volatile bool _cut;

    public Relay(string connectionString)
    {
        _listener.Start();
        var target = new SqlConnectionStringBuilder(connectionString);
        var server = target.DataSource.Replace("tcp:", "", StringComparison.Ordinal).Split(',');
        (target.DataSource, target.TrustServerCertificate, target.ConnectRetryCount, target.ConnectTimeout) = ($"127.0.0.1,{((IPEndPoint)_listener.LocalEndpoint).Port}", true, 0, 5);
        ConnectionString = target.ConnectionString;
        _ = AcceptAsync(server[0], server is [_, var port] ? int.Parse(port, null) : 1433);
    }

    public string ConnectionString { get; }

    public void Cut()
    {
        _cut = true;
        while (_ends.TryTake(out var end))
        {
            end.Dispose();
        }
    }

    public void Mend() => _cut = false;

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
        if (!_cut)
        {
            await far.ConnectAsync(host, port);
            await Task.WhenAny(near.GetStream().CopyToAsync(far.GetStream()), far.GetStream().CopyToAsync(near.GetStream()));
        }
    }
}
