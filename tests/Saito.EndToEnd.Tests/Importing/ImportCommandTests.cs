using System.IO.Compression;
using Saito.EndToEnd.Tests.Support;

namespace Saito.EndToEnd.Tests.Importing;

public sealed class ImportCommandTests(SharedServer server) : IClassFixture<SharedServer>, IDisposable
{
    private readonly Scratch _files = new();

    public void Dispose() => _files.Dispose();

    [Fact]
    public async Task AFolderImportsWithASummaryAndErrorsByLine()
    {
        await File.WriteAllTextAsync(_files["HR.csv"], "1767225600\n1\n81\nhigh\n83\n");
        await File.WriteAllTextAsync(_files["info.txt"], "What the files hold.");
        await using (
            var packed = new StreamWriter(new GZipStream(File.Create(_files["old.csv.gz"]), CompressionLevel.Fastest))
        )
        {
            await packed.WriteAsync("time,device,channel,value\n2025-01-01T00:00:00Z,e4,hr,80\n");
        }

        var (exitCode, output, errors) = await ImportAsync(_files.Path, "--device", "e4");

        Assert.Equal(2, exitCode);
        Assert.Contains(
            "HR.csv (Empatica E4): 2 readings of hr, from 2026-01-01 00:00:00Z",
            output,
            StringComparison.Ordinal
        );
        Assert.StartsWith($"{_files["HR.csv"]}:4: ", errors, StringComparison.Ordinal);
        Assert.Equal([80, 81, 83], await server.ValuesAsync(new Account("e4", "")));
    }

    [Fact]
    public async Task APackedFileThatIsCutShortFailsAndStoresNoPartOfANumber()
    {
        await using (
            var packed = new StreamWriter(
                new GZipStream(File.Create(_files["cut.csv.gz"]), CompressionLevel.NoCompression)
            )
        )
        {
            await packed.WriteAsync("time,hr\n2025-01-01T00:00:00Z,137\n");
        }

        var bytes = await File.ReadAllBytesAsync(_files["cut.csv.gz"]);
        await File.WriteAllBytesAsync(_files["cut.csv.gz"], bytes[..(bytes.AsSpan().IndexOf("137"u8) + 2)]);

        var (exitCode, _, errors) = await ImportAsync(_files["cut.csv.gz"], "--device", "cut");

        Assert.Equal(1, exitCode);
        Assert.Contains("truncated", errors, StringComparison.Ordinal);
        Assert.Empty(await server.ValuesAsync(new Account("cut", "")));
    }

    [Fact]
    public async Task ALargeFileGetsItsQuestionAndThenImports()
    {
        const int Rows = 300_000;
        await File.WriteAllLinesAsync(
            _files["plate.txt"],
            Enumerable.Range(0, Rows).Select(row => $"{row}\t{row % 97}").Prepend("Time[ms]\tCOPx[cm]")
        );

        var asked = await ImportAsync(_files["plate.txt"], "--device", "plate");
        var answered = await ImportAsync(
            _files["plate.txt"],
            "--device",
            "plate",
            "--start",
            "2026-01-05 09:00",
            "--time-zone",
            "Europe/Berlin"
        );

        Assert.Equal((1, 0), (asked.ExitCode, answered.ExitCode));
        Assert.Contains("Give --start", Assert.Single(asked.Errors.Trim().Split('\n')), StringComparison.Ordinal);
        Assert.Contains("from 2026-01-05 08:00:00Z", answered.Output, StringComparison.Ordinal);
        await server.Api.SettleAsync();
        Assert.Equal(Rows, await server.Api.CountRowsAsync("/api/readings?device=plate"));
    }

    private Task<(int ExitCode, string Output, string Errors)> ImportAsync(params string[] arguments) =>
        Cli.RunAsync(["import", .. arguments, "--data", server.Folder.Path]);
}
