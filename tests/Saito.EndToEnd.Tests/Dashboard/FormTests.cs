using System.Text.Json.Nodes;

namespace Saito.EndToEnd.Tests.Dashboard;

public sealed class FormTests(FormServer server) : IClassFixture<FormServer>
{
    private const string Stale = "changed since you opened the page";

    // The least that is laid out as an MP4 file: an empty index.
    private static readonly byte[] Mp4 = [0, 0, 0, 8, .. "moov"u8];

    private Staff Admin => server.Admin;

    [Fact]
    public async Task AFormSentManyTimesAtOnceAddsOnePerson()
    {
        var classId = await server.AddClassAsync("Twins");
        var form = await OpenForm.OpenAsync(Admin, "/admin/roster/0");

        await Task.WhenAll(Enumerable.Range(0, 6).Select(_ => form.SendAsync(("name", "Ada"), ("classes", classId))));

        Assert.Single(await server.StudentsAsync(classId));
    }

    [Fact]
    public async Task TheSameTextInANewFormIsANewAction()
    {
        var classId = await server.AddClassAsync("Namesakes");
        var first = await OpenForm.OpenAsync(Admin, "/admin/roster/0");
        var second = await OpenForm.OpenAsync(Admin, "/admin/roster/0");

        await first.SendAsync(("name", "Ada"), ("classes", classId));
        await second.SendAsync(("name", "Ada"), ("classes", classId));

        Assert.Equal(2, (await server.StudentsAsync(classId)).Count);
    }

    [Fact]
    public async Task ARepeatShowsTheSamePasswordsAndAddsNoDevices()
    {
        var form = await OpenForm.OpenAsync(Admin, "/admin/devices", "Add");

        var first = await form.SendAsync(("name", "spare"), ("count", 2));
        var second = await form.SendAsync(("name", "spare"), ("count", 2));

        Assert.Contains("saito/spare-2", first);
        Assert.Equal(first, second);
        Assert.DoesNotContain("spare-3", await Admin.Http.GetStringAsync("/admin/devices"));
    }

    [Fact]
    public async Task AStaleFormIsRefusedAndShowsWhatChanged()
    {
        var path = $"/admin/roster/{await server.AddStudentAsync(await server.AddClassAsync("Herons"), "Bo")}";
        var firstTab = await OpenForm.OpenAsync(Admin, path);
        var secondTab = await OpenForm.OpenAsync(Admin, path);
        await firstTab.SendAsync(("name", "Bo"), ("notes", "Nut allergy"));

        var refusal = await secondTab.SendAsync(("name", "Bo Li"));

        Assert.Contains("Notes: was empty, and is now \"Nut allergy\".", refusal);
        Assert.Contains("Nut allergy", await Admin.Http.GetStringAsync(path));
    }

    [Fact]
    public async Task EveryFormThatReplacesWhatIsStoredIsRefusedWhenStale()
    {
        var classId = await server.AddClassAsync("Storks");
        var student = await server.AddStudentAsync(classId, "Cy");
        await server.Saito.Api.AddDeviceAsync("mapped");

        await CheckAsync($"/admin/classes/{classId}", null, "grace", ("name", "Storks"));
        await CheckAsync($"/classes/{classId}/plan", null, "steps[0].Minutes", ("steps[0].Name", "Bow"));
        await CheckAsync($"/classes/{classId}/arrival", "Count", "students", ("aides", 0));
        await CheckAsync($"/students/{student}/limits", "Save", "Limits.OxygenLow");
        await CheckAsync("/admin/devices/mapped", "Save", "mappings[0].From", ("mappings[0].To", "hr"));

        async Task CheckAsync(string path, string? handler, string field, params (string, object)[] others)
        {
            var firstTab = await OpenForm.OpenAsync(Admin, path, handler);
            var secondTab = await OpenForm.OpenAsync(Admin, path, handler);
            Assert.DoesNotContain("id=\"error\"", await firstTab.SendAsync([(field, 90), .. others]));
            Assert.Contains(Stale, await secondTab.SendAsync([(field, 91), .. others]));
        }
    }

    [Fact]
    public async Task ARefusalNamesTheFieldAtFault()
    {
        await server.Saito.Api.AddDeviceAsync("mistaken");
        var form = await OpenForm.OpenAsync(Admin, "/admin/devices/mistaken", "Save");

        var refusal = await form.SendAsync(
            ("mappings[0].From", "pulse"),
            ("mappings[0].To", "hr"),
            ("mappings[0].Unit", "mm")
        );

        Assert.Contains("data-field=\"mappings[0].Unit\"", refusal);
    }

    [Fact]
    public async Task RemovingAFinishedStepLeavesTheSameStepNext()
    {
        var live = $"/classes/{await server.AddClassAsync("Egrets")}";
        await Admin.SubmitAsync($"{live}/plan", Plan("Bow", "Sit", "Stand", "Walk"));
        await Admin.SubmitAsync($"{live}?handler=Start");
        await Admin.SubmitAsync($"{live}?handler=Step", ("step", 1));

        await Admin.SubmitAsync($"{live}/plan", Plan("", "Sit", "Stand", "Walk"));

        Assert.Contains("Next: Stand", await Admin.Http.GetStringAsync(live));
    }

    [Fact]
    public async Task ANextButtonDrawnBeforeThePlanChangedStartsNothing()
    {
        var live = $"/classes/{await server.AddClassAsync("Rails")}";
        await Admin.SubmitAsync($"{live}/plan", Plan("Bow", "Sit", "Stand"));
        await Admin.SubmitAsync($"{live}?handler=Start");
        var next = await OpenForm.OpenAsync(Admin, live, "Step");
        await Admin.SubmitAsync($"{live}/plan", Plan("Bow", "", "Stand"));

        var refusal = await next.SendAsync(("step", 1));

        Assert.Contains(Stale, refusal);
        Assert.Contains("Next: Stand", refusal);
    }

    [Fact]
    public async Task TheRunningStepGetsItsNewVideo()
    {
        var classId = await server.AddClassAsync("Ibises");
        var form = await OpenForm.OpenAsync(Admin, $"/classes/{classId}/plan");
        await form.SendAsync([.. Plan("Bow"), ("steps[0].Upload", Mp4)]);
        await Admin.SubmitAsync($"/classes/{classId}?handler=Start");

        form = await OpenForm.OpenAsync(Admin, $"/classes/{classId}/plan");
        await form.SendAsync([.. Plan("Bow"), ("steps[0].Upload", Mp4)]);

        using var stream = new StreamReader(await Admin.Http.GetStreamAsync($"/api/classes/{classId}/phase"));
        var picture = JsonNode.Parse((await stream.ReadLineAsync())!["data:".Length..])!;
        Assert.Equal(Mp4, await Admin.Http.GetByteArrayAsync($"/videos/{picture["phase"]!["video"]}"));
    }

    [Fact]
    public async Task ARefusedPlanLeavesNoVideoOnDisk()
    {
        var form = await OpenForm.OpenAsync(Admin, $"/classes/{await server.AddClassAsync("Terns")}/plan");
        var videos = Directory.CreateDirectory(server.Folder["videos"]);
        var countBefore = videos.GetFiles().Length;

        var refusal = await form.SendAsync([
            .. Plan("Bow"),
            ("steps[0].Upload", Mp4),
            ("steps[1].Name", "Sit"),
            ("steps[1].Minutes", 0),
        ]);

        Assert.Contains("data-field=\"steps[1].Minutes\"", refusal);
        Assert.Equal(countBefore, videos.GetFiles().Length);
    }

    [Fact]
    public async Task AVideoThatWasCutShortIsRefused()
    {
        var form = await OpenForm.OpenAsync(Admin, $"/classes/{await server.AddClassAsync("Gulls")}/plan");
        byte[] cutShort = [.. Mp4, 0, 0, 1, 0, .. "mdat"u8];

        var refusal = await form.SendAsync([.. Plan("Bow"), ("steps[0].Upload", cutShort)]);

        Assert.Contains("data-field=\"steps[0].Upload\"", refusal);
    }

    private static (string, object)[] Plan(params string[] names)
    {
        var fields = new List<(string, object)>();
        foreach (var (index, name) in names.Index())
        {
            fields.Add(($"steps[{index}].Name", name));
            fields.Add(($"steps[{index}].Minutes", 5));
        }

        return [.. fields];
    }
}
