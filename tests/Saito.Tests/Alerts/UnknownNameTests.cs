using Saito.Classroom.Alerts.Rules;

namespace Saito.Tests.Alerts;

public sealed class UnknownNameTests
{
    [Theory]
    [InlineData("""{"pulse":85}""", 0)]
    [InlineData("""{"pulse":85}""", 70)]
    [InlineData("""{"pulse":85,"skin_temp":33}""", 0)]
    public void ABandWhoseHeartRateHasAnUnknownNamePointsToTheMapping(string payload, int firstSecond)
    {
        using var school = new TestSchool();
        school.Pipeline.Directory.Get("band");
        school.Lessons.Start(1);
        school.Assignments.Give("band", 1, 11);

        for (var second = 0; second < 80; second++)
        {
            if (second >= firstSecond)
            {
                school.Send("band", payload);
            }

            school.Pipeline.Clock.Advance(TimeSpan.FromSeconds(1));
            school.Wearers.SyncRules();
            school.Rules.Tick(school.Clock.Now);
        }

        var alert = Assert.Single(school.Board.Shown);
        Assert.Equal(Severity.Technical, alert.Severity);
        Assert.Matches("sends \"pulse\".*add a mapping", alert.Why);
    }
}
