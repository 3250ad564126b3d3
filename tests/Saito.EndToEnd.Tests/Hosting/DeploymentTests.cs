using System.Net.Sockets;
using System.Text;
using System.Text.RegularExpressions;
using Saito.EndToEnd.Tests.Support;

namespace Saito.EndToEnd.Tests.Hosting;

/// <summary>What the files in deploy/ count on.</summary>
public sealed class DeploymentTests : IDisposable
{
    private readonly Scratch _folder = new();

    public void Dispose() => _folder.Dispose();

    [Theory]
    [InlineData("alerts.yml")]
    [InlineData("grafana.json")]
    public async Task EveryMetricThatMonitoringNamesIsServed(string file)
    {
        var text = await File.ReadAllTextAsync(Path.Combine(Repository.Root, "deploy", "monitoring", file));
        var named = Regex.Matches(text, @"\b(saito|process|dotnet)_\w+").Select(match => match.Value).ToHashSet();
        Assert.Contains("saito_journal_blocked", named);
        using var saito = await SaitoProcess.StartAsync(_folder.Path);
        await saito.Api.GetAsync("/api/archive");

        var served = (await saito.Api.Http.GetStringAsync("/metrics"))
            .Split('\n')
            .Select(line => line.Split(' ', '{')[0])
            .ToHashSet();

        Assert.Empty(named.Except(served));
    }

    [Fact]
    public async Task TheHealthCommandSucceedsOnlyWhileTheServerRuns()
    {
        using var saito = await SaitoProcess.StartAsync(_folder.Path, "--tls");
        Assert.Equal((0, "ok\n", ""), await Cli.RunAsync("health", "--data", _folder.Path));

        saito.Child.Kill();

        Assert.Equal(1, (await Cli.RunAsync("health", "--data", _folder.Path)).ExitCode);
    }

    [Fact]
    public async Task UnderSystemdSaitoSaysWhenItIsReadyAndKeepsTheWelcomeLinkOutOfTheLog()
    {
        Assert.SkipUnless(OperatingSystem.IsLinux(), "systemd is Linux's.");
        using var notices = new Socket(AddressFamily.Unix, SocketType.Dgram, ProtocolType.Unspecified);
        notices.Bind(new UnixDomainSocketEndPoint(_folder["notify"]));

        // .NET knows systemd by the name of the parent process. This one stops its child when it is stopped.
        var parent = File.CreateSymbolicLink(_folder["systemd"], "/bin/sh").FullName;
        using var service = new Child(
            parent,
            [
                "-c",
                """
                trap 'kill $!; wait $!; exit $?' TERM
                MANAGERPID=$$ "$0" serve --data "$1" --http-port 0 --mqtt-port 0 &
                wait
                """,
                SaitoProcess.Program,
                _folder["data"],
            ],
            new Dictionary<string, string> { ["NOTIFY_SOCKET"] = _folder["notify"] }
        );
        try
        {
            var notice = new byte[100];
            Assert.Equal(
                "READY=1",
                Encoding.ASCII.GetString(notice, 0, await notices.ReceiveAsync(notice).WaitAsync(Wait.HangTimeout))
            );
            await Wait.UntilAsync(() => service.Output.Contains("welcome.txt", StringComparison.Ordinal));
            using var admin = new Staff(new Uri((await File.ReadAllTextAsync(_folder["data/welcome.txt"])).Trim()));
            await admin.SubmitAsync(
                admin.Http.BaseAddress!.PathAndQuery,
                ("userName", "admin"),
                ("password", Staff.Password)
            );
            Assert.Equal("[]", await admin.Http.GetStringAsync("/api/devices"));
        }
        finally
        {
            Assert.Equal(0, await service.StopAsync());
        }

        Assert.DoesNotContain("code=", service.Output, StringComparison.Ordinal);
    }
}
