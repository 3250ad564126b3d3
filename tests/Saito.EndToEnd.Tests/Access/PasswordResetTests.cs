using System.Net;
using Saito.EndToEnd.Tests.Support;

namespace Saito.EndToEnd.Tests.Access;

public sealed class PasswordResetTests : TwoClasses
{
    [Fact]
    public async Task ResettingAPasswordEndsTheAccountsStreamAndItsSignIn()
    {
        using var stream = new StreamReader(await Teacher.Http.GetStreamAsync($"/api/classes/{Classes[0].Class}/live"));
        Assert.Contains("noDevice", await stream.ReadLineAsync(), StringComparison.Ordinal);

        await Admin.SubmitAsync("/admin/accounts?handler=Change", ("reset", TeacherId));

        await stream.ReadToEndAsync().WaitAsync(Wait.HangTimeout);
        Assert.Equal(HttpStatusCode.Unauthorized, await Teacher.Http.StatusOfAsync("/api/classes"));
    }

    [Fact]
    public async Task ALockedOutAdminGetsBackInFromTheServersTerminal()
    {
        var password = (await Cli.SucceedAsync("reset-password", "admin", "--data", Folder.Path)).Trim();
        Assert.Equal(HttpStatusCode.Unauthorized, await Admin.Http.StatusOfAsync("/api/devices"));

        await Admin.SubmitAsync("/signin", ("userName", "admin"), ("password", password));

        Assert.Equal(HttpStatusCode.OK, await Admin.Http.StatusOfAsync("/api/devices"));
    }
}
