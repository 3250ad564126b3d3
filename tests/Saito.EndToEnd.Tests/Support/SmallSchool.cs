using System.Globalization;
using System.IO.Compression;
using System.Net.Http.Json;
using System.Text.Json.Nodes;
using System.Text.RegularExpressions;
using Saito.Storage;

namespace Saito.EndToEnd.Tests.Support;

/// <summary>
/// A class of two students who share a band, made through the pages. Every table and tier has something of the first.
/// </summary>
internal sealed record SmallSchool(long Class, long Student, long Classmate, Account Band)
{
    public const string Name = "Quillon Vashti-Örn";
    public const string Notes = "Carries an inhaler";
    public const string Parent = "vashti.parent@example.org";
    public const string Rejected = "garbled-by-her-band";
    public const double Badge = 77_120_934_518;

    /// <summary>
    /// Values of hers that were archived, are in the hot table, are in a mat frame, and are her own alert limit.
    /// </summary>
    public static readonly double[] Markers = [81.123456789, 82.987654321, 83.1357911, 187.654321];

    public static readonly double[] ClassmatesMarkers = [61.123456789, 62.987654321];

    /// <summary>The server must have no account yet, and its time zone must be UTC.</summary>
    public static async Task<SmallSchool> MakeAsync(SaitoProcess saito, Staff admin)
    {
        var api = saito.Api;
        await admin.SubmitAsync("/admin/classes/0", ("name", "Cranes"), ("grace", 15));
        var classId = (long)(await api.GetAsync("/api/classes"))[0]!["id"]!;
        await admin.SubmitAsync(
            "/admin/roster/0",
            ("name", Name),
            ("classes", classId),
            ("notes", Notes),
            ("badge", Badge),
            ("contacts[0].Email", Parent),
            ("contacts[0].Notify", true)
        );
        await admin.SubmitAsync("/admin/roster/0", ("name", "Ben"), ("classes", classId));
        var students = (await api.GetAsync("/api/classes"))[0]!["students"]!
            .AsArray()
            .Select(student => (long)student!["id"]!)
            .ToList();
        var school = new SmallSchool(classId, students[0], students[1], await api.AddDeviceAsync("band"));
        await admin.SubmitAsync(
            $"/students/{school.Student}/limits?handler=Save",
            ("Limits.HeartRateUrgent", Markers[3].ToString(CultureInfo.InvariantCulture))
        );
        (
            await api.Http.PutAsJsonAsync("/api/devices/band/mappings", new[] { new { from = "ticker", to = "hr" } })
        ).EnsureSuccessStatusCode();

        // She has had the band since the second day. He had it on the first.
        await school.WearAsync(admin, school.Classmate, "2026-01-01T00:00:00", "2026-01-02T00:00:30");
        await school.WearAsync(admin, school.Student, "2026-01-02T00:00:30", "");
        await school.SendReadingsAsync(api);
        using var door = RawMqttClient.Connect(api.MqttPort, await api.AddDeviceAsync("door"));
        door.Publish("saito/door/checkin", $"{Badge}");
        await admin.SubmitAsync($"/classes/{classId}?handler=Start");
        await admin.SubmitAsync($"/classes/{classId}?handler=Note", ("note", $"{Name} sat out."));
        await Wait.UntilAsync(async () => (await school.FactsAsync(api))["attendance"]!.AsArray().Count > 0);
        return school;
    }

    public async Task<ZipArchive> ExportAsync(Api api) =>
        new(new MemoryStream(await api.Http.GetByteArrayAsync($"/api/students/{Student}/export")));

    public async Task<JsonNode> FactsAsync(Api api)
    {
        using var zip = await ExportAsync(api);
        return JsonNode.Parse(zip.GetEntry("student.json")!.Open())!;
    }

    /// <summary>Six seconds of classId heart rate, at 100 Hz.</summary>
    private static string HeartRates(long time, double value)
    {
        var values = string.Join(',', Enumerable.Repeat(Text(value), 600));
        return $$"""{"ts":{{time}},"hz":100,"hr":[{{values}}]}""";
    }

    private static string Text(double value) => value.ToString(CultureInfo.InvariantCulture);

    private async Task SendReadingsAsync(Api api)
    {
        const long SecondDay = Workload.Start + UnixTime.Day;
        using var band = RawMqttClient.Connect(api.MqttPort, Band);

        // These are archived.
        band.Publish("saito/band", HeartRates(SecondDay, ClassmatesMarkers[0]));
        band.Publish("saito/band", HeartRates(SecondDay + UnixTime.Minute, Markers[0]));
        band.Publish("saito/band", HeartRates(SecondDay + UnixTime.Day, Markers[0]));
        band.Publish(
            "saito/band",
            $$"""{"ts":{{SecondDay + UnixTime.Minute}},"grid":[[{{Text(Markers[2])}},0],[0,1]]}"""
        );
        Assert.Equal("done", (string?)(await api.JobEndAsync(await api.StartJobAsync()))["state"]);

        // These stay in the hot tables.
        var classmates = $$"""{"ts":{{Workload.Start}},"hr":{{Text(ClassmatesMarkers[1])}}}""";
        var students = $$"""{"hr":{{Text(Markers[1])}}},{"grid":[[{{Text(Markers[2])}},2]]}""";
        band.Publish("saito/band", $"[{classmates},{students}]");
        band.Publish("saito/band", "{" + Rejected);
    }

    private async Task WearAsync(Staff admin, long student, string from, string to)
    {
        await admin.SubmitAsync("/devices/band", ("classId", Class), ("studentId", student));
        var span = Regex
            .Match(await admin.Http.GetStringAsync($"/students/{student}/devices"), "name=\"span\" value=\"([0-9]+)")
            .Groups[1]
            .Value;
        await admin.SubmitAsync(
            $"/students/{student}/devices",
            ("span", span),
            ("studentId", student),
            ("from", from),
            ("to", to)
        );
    }
}
