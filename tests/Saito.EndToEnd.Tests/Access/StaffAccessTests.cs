using System.Net;
using System.Text.RegularExpressions;
using Saito.EndToEnd.Tests.Support;

namespace Saito.EndToEnd.Tests.Access;

public sealed class StaffAccessTests(SharedTwoClasses school) : IClassFixture<SharedTwoClasses>
{
    private long OwnClass => school.Classes[0].Class;

    private long OtherStudent => school.Classes[1].Student;

    private Uri Address => school.Admin.Http.BaseAddress!;

    [Fact]
    public async Task ATeacherCannotCheckInAnotherClasssStudent()
    {
        var arrival = $"/classes/{OwnClass}/arrival?handler=Tap";

        using var response = await school.Teacher.PostAsync("/account", arrival, ("arrive", OtherStudent));

        Assert.Equal(HttpStatusCode.NotFound, response.StatusCode);
    }

    [Fact]
    public async Task ATeacherCannotGiveADeviceToAnotherClasssStudent()
    {
        await school.Saito.Api.AddDeviceAsync("band");

        var page = await school.Teacher.SubmitAsync(
            "/devices/band",
            ("classId", OwnClass),
            ("studentId", OtherStudent)
        );

        Assert.Contains("not in this class", page);
    }

    [Theory]
    [InlineData("Monitor", 1)]
    [InlineData("Read", 3)]
    [InlineData("Admin", 4)]
    public async Task ATokenDoesWhatItsScopeSaysUntilItIsRevoked(string scope, int allowedPaths)
    {
        string[] paths = ["/metrics", "/api/readings", $"/api/students/{OtherStudent}/readings", "/api/devices"];
        var page = await IssueTokenAsync(scope, scope);
        using var http = ClientWithTokenOf(page);

        foreach (var (index, path) in paths.Index())
        {
            var expected = index < allowedPaths ? HttpStatusCode.OK : HttpStatusCode.Forbidden;
            Assert.Equal(expected, await http.StatusOfAsync(path));
        }

        await RevokeTokenAsync(page);
        Assert.Equal(HttpStatusCode.Unauthorized, await http.StatusOfAsync("/metrics"));
    }

    [Fact]
    public async Task AnExportWithATokenIsAuditedUnderItsName()
    {
        var page = await IssueTokenAsync("Research", "Read");
        using var http = ClientWithTokenOf(page);

        await http.GetStringAsync($"/api/students/{OtherStudent}/readings");
        await RevokeTokenAsync(page);

        var audit = await school.Admin.Http.GetStringAsync($"/admin/audit?student={OtherStudent}");
        Assert.Matches(@"token Research</td>\s*<td>Exported readings", audit);
    }

    [Fact]
    public async Task AfterSixWrongPasswordsEvenTheRightOneIsRefused()
    {
        using var stranger = new Staff(Address);
        for (var guess = 0; guess < 6; guess++)
        {
            var refusal = await stranger.SubmitAsync("/signin", ("userName", "admin"), ("password", "guess"));
            Assert.Contains("password is wrong", refusal);
        }

        var page = await stranger.SubmitAsync("/signin", ("userName", "ADMIN"), ("password", Staff.Password));

        Assert.Contains("too many attempts", page);
        Assert.Equal(HttpStatusCode.Unauthorized, await stranger.Http.StatusOfAsync("/api/classes"));
    }

    [Fact]
    public async Task TheWelcomeLinkWorksOnlyOnce()
    {
        using var stranger = new Staff(Address);
        var link = await SaitoProcess.WelcomeLinkAsync(school.Saito.Child);

        var page = await stranger.SubmitAsync(link, ("userName", "second"), ("password", Staff.Password));

        Assert.Contains("has been used", page);
        Assert.Equal(HttpStatusCode.Unauthorized, await stranger.Http.StatusOfAsync("/api/classes"));
    }

    [Fact]
    public async Task APostWithoutItsAntiforgeryTokenFails()
    {
        using var toRoute = await school.Admin.Http.PostAsync("/api/archive/jobs", null);
        using var toPage = await school.Admin.Http.PostAsync($"/classes/{OwnClass}?handler=Start", null);

        Assert.Equal(HttpStatusCode.BadRequest, toRoute.StatusCode);
        Assert.Equal(HttpStatusCode.BadRequest, toPage.StatusCode);
    }

    private Task<string> IssueTokenAsync(string name, string scope) =>
        school.Admin.SubmitAsync("/admin/accounts?handler=Issue", ("name", name), ("scope", scope));

    /// <summary>Each test revokes its token, so the page lists only one.</summary>
    private Task<string> RevokeTokenAsync(string page)
    {
        var id = Regex.Match(page, "name=\"token\" value=\"([0-9]+)").Groups[1].Value;
        return school.Admin.SubmitAsync("/admin/accounts?handler=Revoke", ("token", id));
    }

    private HttpClient ClientWithTokenOf(string page)
    {
        var http = new HttpClient { BaseAddress = Address };
        http.DefaultRequestHeaders.Authorization = new("Bearer", Staff.SecretOf(page));
        return http;
    }
}
