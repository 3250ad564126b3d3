using System.Net;
using System.Net.Sockets;
using System.Security.Cryptography;
using System.Text.Json.Nodes;
using Saito.Diagnostics.Drives;
using Saito.EndToEnd.Tests.Support;
using Saito.Pipeline.Archiving;

namespace Saito.EndToEnd.Tests.Diagnostics;

public sealed class DoctorTests
{
    public static TheoryData<string> Stores => Backend.BothStores;

    [Theory]
    [MemberData(nameof(Stores))]
    public async Task BeforeTheFirstStartItMeasuresAndCreatesNothing(string store)
    {
        using var backend = new Backend(store);
        SkipInMemory(backend.Folder);

        var (exitCode, output, errors) = await Cli.RunAsync([
            "doctor",
            "--seconds",
            "0.1",
            "--data",
            backend.Folder["data"],
            "--tls",
            .. backend.Arguments,
        ]);

        Assert.True(exitCode == 0, output + errors);
        Assert.Contains(
            "Load\tQD\tRate\tMean\tMedian\tp99\tp99.9\tMax\nwrite, sync\t1\t",
            output,
            StringComparison.Ordinal
        );
        Assert.Contains("\nrand. mix\t32\t", output, StringComparison.Ordinal);
        Assert.Matches("warning +Database: .* does not exist", output);
        Assert.DoesNotMatch("sound +SQL Server's (file|log|recovery|options)", output);
        Assert.Empty(Directory.GetFileSystemEntries(backend.Folder.Path));
        Assert.True(
            backend.Database is null || SqlServerDatabase.Run($"SELECT DB_ID('{backend.Database.Name}')") is DBNull
        );
    }

    [Theory]
    [MemberData(nameof(Stores))]
    public async Task ItReadsARunningOrStoppedServersDataAndFailsOnceTheArchiveIsGone(string store)
    {
        using var backend = new Backend(store);
        SkipInMemory(backend.Folder);
        var data = backend.Folder.Path;
        using (var saito = await SaitoProcess.StartAsync(data, backend.Arguments))
        {
            await File.WriteAllTextAsync(backend.Folder["old.csv"], "time,hr\n2024-01-01T10:00:00Z,80\n");
            await Cli.RunAsync("import", backend.Folder["old.csv"], "--device", "band", "--data", data);
            await Cli.SucceedAsync("archive", "run", "--before", "2025-01-01", "--data", data);

            var running = await DoctorAsync(["--data", data, .. backend.Arguments]);
            Assert.Equal((0, "sound"), (running.ExitCode, running.Findings["Database"].First().Verdict));
            Assert.Contains(running.Findings.SelectMany(subject => subject), finding =>
                finding.Found.Contains("busiest recent day", StringComparison.Ordinal)
            );
            await saito.Child.StopAsync();
        }

        File.Delete(Path.Combine(data, "archive", ArchiveFolder.Marker));
        var before = Contents(data);

        var stopped = await DoctorAsync(["--data", data, .. backend.Arguments]);

        Assert.Equal((1, "fault"), (stopped.ExitCode, stopped.Findings["Archive folder"].Single().Verdict));
        Assert.Equal(before, Contents(data));
        if (backend.Database is not null)
        {
            var isBabelfish = SqlServerDatabase.Run("SELECT CAST(SERVERPROPERTY('Babelfish') AS int)") is 1;
            Assert.Equal(
                isBabelfish ? "notChecked" : "sound",
                stopped.Findings["SQL Server's options"].Single().Verdict
            );
        }
    }

    [Fact]
    public async Task ADamagedDatabaseAMissingCertificateAndASilentMailServerAreEachAFault()
    {
        using var folder = new Scratch();

        // Bound and not listening, so that nothing else can take the port.
        using var closed = new Socket(AddressFamily.InterNetwork, SocketType.Stream, ProtocolType.Tcp);
        closed.Bind(new IPEndPoint(IPAddress.Loopback, 0));
        await MailSettings.WriteAsync(folder["saito.json"], ((IPEndPoint)closed.LocalEndPoint!).Port);
        await File.WriteAllTextAsync(folder["saito.db"], new string('x', 9_000));

        var (exitCode, findings) = await DoctorAsync(
            "--data",
            folder.Path,
            "--config",
            folder["saito.json"],
            "--certificate",
            folder["missing.pem"]
        );

        Assert.Equal(1, exitCode);
        Assert.All(new[] { "Database", "Certificate", "Mail" }, subject =>
            Assert.Equal("fault", findings[subject].Single().Verdict)
        );
    }

    private static void SkipInMemory(Scratch folder) =>
        Assert.SkipWhen(Volume.Of(folder.Path).IsMemory, "The temporary folder is in memory, which is a fault.");

    private static async Task<(int ExitCode, ILookup<string, (string Verdict, string Found)> Findings)> DoctorAsync(
        params string[] options
    )
    {
        var (exitCode, output, errors) = await Cli.RunAsync(["doctor", "--json", "--seconds", "0.1", .. options]);
        Assert.Equal("", errors);
        return (
            exitCode,
            JsonNode.Parse(output)!["findings"]!
                .AsArray()
                .ToLookup(
                    finding => (string)finding!["subject"]!,
                    finding => ((string)finding!["verdict"]!, (string)finding["found"]!)
                )
        );
    }

    private static List<string> Contents(string folder) =>
        [
            .. Directory
                .GetFiles(folder, "*", SearchOption.AllDirectories)
                .Order()
                .Select(path => $"{path} {Convert.ToHexString(SHA256.HashData(File.ReadAllBytes(path)))}"),
        ];
}
