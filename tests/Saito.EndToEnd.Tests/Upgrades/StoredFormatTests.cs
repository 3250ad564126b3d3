using System.IO.Compression;
using Microsoft.Data.Sqlite;
using Saito.EndToEnd.Tests.Support;

namespace Saito.EndToEnd.Tests.Upgrades;

/// <summary>
/// Each folder of tests/Fixtures has a data folder and a backup as one release wrote them, and what they hold.
/// </summary>
public sealed class StoredFormatTests : IDisposable
{
    private static readonly string Fixtures = Path.Combine(Repository.Root, "tests", "Fixtures");
    private static readonly string Newest = Path.Combine(Fixtures, Versions().LastOrDefault("1"));

    private readonly Scratch _folder = new();

    public static TheoryData<string, string> Files =>
        new MatrixTheoryData<string, string>(Versions(), ["data.zip", "backup.zip"]);

    public void Dispose() => _folder.Dispose();

    [Theory]
    [MemberData(nameof(Files))]
    public async Task WhatEachReleaseStoredOpensWhole(string version, string file)
    {
        var fixture = Path.Combine(Fixtures, version);
        if (file == "data.zip")
        {
            ZipFile.ExtractToDirectory(Path.Combine(fixture, file), _folder.Path);
        }
        else
        {
            await Cli.SucceedAsync("restore", Path.Combine(fixture, file), "--data", _folder.Path);
        }

        using var saito = await SaitoProcess.StartAsync(_folder.Path, "--archive-schedule", "off");

        await saito.Api.SettleAsync();
        var student = (await saito.Api.GetAsync("/api/classes"))[0]!["students"]![0]!;
        var school = new SmallSchool(
            0,
            (long)student["id"]!,
            0,
            new Account("band", File.ReadAllText(Path.Combine(fixture, "band.token")))
        );
        Assert.Equal(File.ReadAllLines(Path.Combine(fixture, "expected.txt")), await ContentsAsync(saito.Api, school));
        var verified = await saito.Api.JobEndAsync(
            $"/api/archive/jobs/{(await saito.Api.PostAsync("/api/archive/jobs", new { kind = "verify" }))["id"]}"
        );
        Assert.Equal(("done", 1801), ((string?)verified["state"], (int?)verified["rows"]));
        using var admin = new Staff(saito.Api.Http.BaseAddress!);
        Assert.Contains(
            "Cranes",
            await admin.SubmitAsync("/signin", ("userName", "admin"), ("password", Staff.Password)),
            StringComparison.Ordinal
        );
        using var band = RawMqttClient.Connect(saito.Api.MqttPort, school.Band);
        Assert.True(band.IsWelcome);
    }

    [Theory]
    [InlineData("database", "newer Saito")]
    [InlineData("journal", "newer Saito")]
    [InlineData("devices.v2.json", "newer Saito")]
    [InlineData("RESTORING.txt", "has not finished")]
    public async Task AServerDoesNotStartOnAFolderThatIsNewerOrHalfRestored(string what, string why)
    {
        ZipFile.ExtractToDirectory(Path.Combine(Newest, "data.zip"), _folder.Path);
        if (what == "database")
        {
            Run(
                    _folder["saito.db"],
                    "INSERT INTO SchemaVersions (ScriptName, Applied) VALUES ('Saito.Storage.School.999-later.sql', 0)"
                )
                .Dispose();
        }
        else
        {
            File.WriteAllBytes(
                _folder[what == "journal" ? "journal/0000000000000099.journal" : what],
                [.. "SAITOJNL"u8, .. BitConverter.GetBytes(99), .. BitConverter.GetBytes(~99)]
            );
        }

        using var saito = SaitoProcess.Launch(_folder.Path);

        Assert.Equal(1, await saito.ExitAsync());
        Assert.Contains(why, saito.Errors, StringComparison.Ordinal);
    }

    [Fact]
    public async Task CommandsRefuseANewerAddressFileAndANewerArchive()
    {
        ZipFile.ExtractToDirectory(Path.Combine(Newest, "data.zip"), _folder.Path);
        Assert.Contains(
            "outside the data",
            (await Cli.RunAsync("backup", _folder["x.zip"], "--data", _folder.Path)).Errors,
            StringComparison.Ordinal
        );
        foreach (var path in new[] { _folder["server.json"], ArchiveText.Files(_folder.Path, "*.manifest.json")[0] })
        {
            File.WriteAllText(
                path,
                File.ReadAllText(path).Replace("\"version\":", "\"version\":99,\"was\":", StringComparison.Ordinal)
            );
        }

        Assert.Contains(
            "newer Saito",
            (await Cli.RunAsync("backup", _folder["x.zip"], "--data", _folder.Path)).Errors,
            StringComparison.Ordinal
        );
        Assert.Contains(
            "newer Saito",
            (await Cli.RunAsync("archive", "verify", "--archive", _folder["archive"])).Errors,
            StringComparison.Ordinal
        );
    }

    /// <summary>docs/formats.md says when and how to run this.</summary>
    [Fact(Explicit = true)]
    public async Task MakeFixture()
    {
        var fixture = Path.Combine(
            Fixtures,
            Environment.GetEnvironmentVariable("SAITO_FIXTURE")
                ?? throw new InvalidOperationException("Set SAITO_FIXTURE to the fixture's number.")
        );
        Assert.False(Directory.Exists(fixture), $"{fixture} exists. Delete it first, if it was never released.");
        SmallSchool school;
        using (
            var saito = await SaitoProcess.StartAsync(_folder.Path, "--time-zone", "UTC", "--archive-schedule", "off")
        )
        {
            using var admin = await Staff.FirstAdminAsync(saito);
            school = await SmallSchool.MakeAsync(saito, admin);
            await admin.SubmitAsync($"/classes/{school.Class}?handler=End");
            await Wait.UntilAsync(async () => (await school.FactsAsync(saito.Api))["letters"]!.AsArray().Count > 0);

            // With the database locked, these stay in the journal alone.
            using var band = RawMqttClient.Connect(saito.Api.MqttPort, school.Band);
            using var locked = Run(_folder["saito.db"], "BEGIN IMMEDIATE");
            band.Publish(
                "saito/band",
                """[{"ts":"2026-01-01T08:00:00.000001Z","spo2":97.5},{"ts":"2026-01-01T08:00:00Z","grid":[[1,null]]}]"""
            );
            band.Publish("saito/band/spo2", "unwell");
            saito.Child.Kill();
        }

        // Whoever opens the fixture gets a new one.
        File.Delete(_folder["admin.token"]);
        Directory.CreateDirectory(fixture);
        ZipFile.CreateFromDirectory(
            _folder.Path,
            Path.Combine(fixture, "data.zip"),
            CompressionLevel.SmallestSize,
            includeBaseDirectory: false
        );
        await Cli.SucceedAsync("backup", Path.Combine(fixture, "backup.zip"), "--data", _folder.Path);
        using var again = await SaitoProcess.StartAsync(_folder.Path, "--archive-schedule", "off");
        await again.Api.SettleAsync(received: 3);
        File.WriteAllLines(Path.Combine(fixture, "expected.txt"), await ContentsAsync(again.Api, school));
        File.WriteAllText(Path.Combine(fixture, "band.token"), school.Band.Token);
    }

    private static string[] Versions() =>
        Directory.Exists(Fixtures)
            ? [.. new DirectoryInfo(Fixtures).GetDirectories().Select(one => one.Name).OrderBy(int.Parse)]
            : [];

    private static async Task<string[]> ContentsAsync(Api api, SmallSchool school)
    {
        var facts = await school.FactsAsync(api);
        var profile = facts["profile"]!;
        var mapping = (await api.GetAsync("/api/devices/band/mappings"))[0]!;
        string[] lists = ["contacts", "attendance", "letters", "assignments", "lessonNotes"];
        return
        [
            .. await api.CsvAsync("/api/readings?bucket=1s"),
            .. await api.CsvAsync("/api/frames"),
            .. (await api.GetAsync("/api/rejects")).AsArray().Select(reject => $"{reject!["payload"]}"),
            $"{mapping["from"]}, {profile["name"]}, {profile["alertLimits"]!["HeartRateUrgent"]}",
            .. lists.Select(list => $"{list}: {facts[list]!.AsArray().Count}"),
        ];
    }

    private static SqliteConnection Run(string database, string sql)
    {
        var connection = new SqliteConnection($"Data Source={database};Pooling=False");
        connection.Open();
        using var command = new SqliteCommand(sql, connection);
        command.ExecuteNonQuery();
        return connection;
    }
}
