using System.Text.Json.Nodes;
using System.Text.RegularExpressions;

namespace Saito.EndToEnd.Tests.Alerts;

public sealed class VitalSignTests(VitalSignLesson lesson) : IClassFixture<VitalSignLesson>
{
    [Theory]
    [InlineData("4 s on, 11 s off")]
    [InlineData("205 and 102 in turn")]
    [InlineData("pulse collapses")]
    [InlineData("oxygen collapses")]
    [InlineData("backlog, going on")]
    public void AChildInDangerIsOneUrgentAlert(string name) =>
        Assert.Single(lesson.AlertsOf(name), alert => Is("urgent", alert));

    [Theory]
    [InlineData("pulse stops", "No current heart rate")]
    [InlineData("pulse never starts", "No current heart rate")]
    [InlineData("oxygen stops", "No current oxygen")]
    [InlineData("band taken off", "check the sensor")]
    public void AMissingVitalSignIsOneSensorAlert(string name, string why)
    {
        var alert = Assert.Single(lesson.AlertsOf(name));

        Assert.True(Is("technical", alert));
        Assert.Contains(why, $"{alert["why"]}", StringComparison.Ordinal);
    }

    [Theory]
    [InlineData("stray 255")]
    [InlineData("backlog, over")]
    public void AChildWhoIsWellRaisesNoHealthAlert(string name) =>
        Assert.DoesNotContain(lesson.AlertsOf(name), alert => !Is("technical", alert));

    [Fact]
    public async Task TryingLimitsFindsTheEpisodeOnce()
    {
        var page = await SubmitLimitsAsync("Try", ("lesson", SampleClass.LessonId));

        Assert.Equal(1, Regex.Count(page, "Urgent: Fast heart rate"));
    }

    [Fact]
    public async Task ContradictoryLimitsAreRefusedWithTheReason()
    {
        var page = await SubmitLimitsAsync("Save", ("Limits.HeartRateHigh", 60), ("Limits.HeartRateLow", 100));

        Assert.Contains("every reading would raise an alert", page, StringComparison.Ordinal);
    }

    private static bool Is(string severity, JsonNode alert) =>
        severity.Equals($"{alert["severity"]}", StringComparison.OrdinalIgnoreCase);

    private Task<string> SubmitLimitsAsync(string handler, params (string, object)[] fields) =>
        lesson.Admin.SubmitAsync(
            $"/students/{VitalSignLesson.StudentOf("4 s on, 11 s off")}/limits?handler={handler}",
            fields
        );
}
