namespace Saito.EndToEnd.Tests.Dashboard;

public sealed class LanguageTests
{
    [Fact]
    public async Task AServerInAnotherLanguageReadsALimitAsTheBrowserPostsIt()
    {
        using var folder = new Scratch();
        SampleClass.Create(folder.Path, "band");
        using var german = await SaitoProcess.ReadyAsync(
            SaitoProcess.Launch(folder.Path, new Dictionary<string, string> { ["LC_ALL"] = "de_DE.UTF-8" }, []),
            folder.Path
        );
        using var admin = await Staff.FirstAdminAsync(german);

        var page = await admin.SubmitAsync(
            $"/students/{SampleClass.FirstStudent}/limits?handler=Save",
            ("Limits.HeartRateJumpFactor", "2.5")
        );

        Assert.DoesNotContain("alert-danger", page, StringComparison.Ordinal);
        Assert.Contains("value=\"2.5\"", page, StringComparison.Ordinal);
    }
}
