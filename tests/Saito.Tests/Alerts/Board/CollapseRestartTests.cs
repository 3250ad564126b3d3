using Saito.Classroom.Alerts.Board;
using Saito.Classroom.Alerts.Rules;
using Saito.Storage;

namespace Saito.Tests.Alerts.Board;

/// <summary>A server stops while a vital sign is at a value that, by itself, would be a sensor's fault.</summary>
public sealed class CollapseRestartTests : IDisposable
{
    private readonly Scratch _folder = new();
    private readonly TestSchool _before = new();
    private readonly TestSchool _after;

    public CollapseRestartTests()
    {
        _before.Pipeline.Directory.Get("band");
        _before.Assignments.Give("band", 1, 11);
        _after = new TestSchool(sharedStore: _before.Store);
        _after.Pipeline.Directory.Get("band");
    }

    public void Dispose()
    {
        _after.Dispose();
        _before.Dispose();
        _folder.Dispose();
    }

    [Theory]
    [InlineData("hr", 85, 0)]
    [InlineData("spo2", 97, 0)]
    [InlineData("hr", 85, 255)]
    public void AnUrgentAlertGoesOnWhileItsValueStays(string channel, int from, int to)
    {
        var id = RestartAfterChange(channel, from, to);

        Send(_after, channel, seconds: 150, _ => to);

        var alert = Assert.Single(_after.Board.Shown);
        Assert.Equal((id, Severity.Urgent, false), (alert.Id, alert.Severity, alert.HasEnded));
    }

    [Fact]
    public void ABandThatComesOffAfterARecoveryIsOnlyAFault()
    {
        RestartAfterChange("hr", from: 85, to: 0);

        Send(_after, "hr", seconds: 150, second => second < 10 ? 85 : 0);

        Assert.Equal(AlertKind.SensorFault, Assert.Single(_after.Board.Shown, alert => !alert.HasEnded).Kind);
    }

    private static void Send(TestSchool server, string channel, int seconds, Func<int, int> valueAt)
    {
        for (var second = 0; second < seconds; second++)
        {
            server.Send("band", $$"""{"{{channel}}":{{valueAt(second)}}}""");
            server.Pipeline.Clock.Advance(TimeSpan.FromSeconds(1));
            server.Board.PassTime();
        }
    }

    private long RestartAfterChange(string channel, int from, int to)
    {
        var options = new StoreOptions { DataFolder = _folder.Path };
        Send(_before, channel, seconds: 30, second => from + ((to - from) * Math.Min(second, 10) / 10));
        new AlertSpool(_before.Board, options).Write();
        _after.Pass(1);
        _after.Wearers.SyncRules();
        new AlertSpool(_after.Board, options).Recover();
        return Assert.Single(_before.Board.Shown).Id;
    }
}
