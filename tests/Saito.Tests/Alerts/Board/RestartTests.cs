using Saito.Classroom.Alerts.Board;
using Saito.Classroom.Alerts.Rules;
using Saito.Storage;

namespace Saito.Tests.Alerts.Board;

/// <summary>A server with an answered urgent alert has stopped, and another starts on its folder.</summary>
public sealed class RestartTests : IDisposable
{
    private readonly Scratch _folder = new();
    private readonly TestSchool _before = new();
    private readonly TestSchool _after;
    private readonly long _id;

    public RestartTests()
    {
        _before.Pipeline.Directory.Get("band");
        _before.Assignments.Give("band", 1, 11);
        Beat(_before, 205, seconds: 15);
        _id = Assert.Single(_before.Board.Shown).Id;
        _before.Alerts.Save();
        _before.Board.Answer(_id, "teacher");
        SpoolOf(_before).Write();
        _after = new TestSchool(sharedStore: _before.Store);
        _after.Pipeline.Directory.Get("band");
        _after.Pass(0.5);
    }

    public void Dispose()
    {
        _after.Dispose();
        _before.Dispose();
        _folder.Dispose();
    }

    [Fact]
    public void AHeartThatHasCalmedEndsItsAlertAtTheTimeOfTheRestart()
    {
        var restartedAt = _after.Clock.Now;
        Restart();

        Beat(_after, 80, seconds: 125);

        Assert.Equal(restartedAt, Assert.Single(_after.Alerts.During(TimeRange.All)).ToTime);
    }

    [Fact]
    public void AnOldAnswerDoesNotCoverAnEpisodeLongAfter()
    {
        _after.Pass(30);
        Restart();

        Beat(_after, 205, seconds: 15);

        Assert.True(Assert.Single(_after.Board.Shown).NeedsAnswer);
    }

    [Fact]
    public void TheAlertGoesOnThroughAStartWithoutTheDatabase()
    {
        SpoolOf(_after).Recover();
        Beat(_after, 205, seconds: 15);

        _after.Wearers.SyncRules();
        _after.Alerts.Save();
        Beat(_after, 205, seconds: 150);

        var alert = Assert.Single(_after.Alerts.During(TimeRange.All));
        Assert.Equal((_id, "teacher", false), (alert.Id, alert.AnsweredBy, alert.HasEnded));
    }

    [Fact]
    public void WithoutASpoolTheStoredAlertIsJoinedToTheOneRaisedAnew()
    {
        _after.Pass(1);
        _after.Wearers.SyncRules();
        Beat(_after, 205, seconds: 15);

        Assert.Equal(_id, Assert.Single(_after.Alerts.During(TimeRange.All)).Id);
    }

    [Fact]
    public void SilenceThatOutlastsItsExcuseIsShown()
    {
        _after.Lessons.Start(1);
        _after.Board.ExcuseSilenceOf(["band"]);
        _after.Pass(2);
        _after.Rules.Tick(_after.Clock.Now);
        Assert.Empty(_after.Board.Shown);

        _after.Board.ExcuseSilenceOf([]);

        Assert.Equal(AlertKind.SignalLost, Assert.Single(_after.Board.Shown).Kind);
    }

    private static void Beat(TestSchool server, int rate, int seconds)
    {
        for (var second = 0; second < seconds; second++)
        {
            server.Send("band", $$"""{"hr":{{rate + (second % 2)}}}""");
            server.Pipeline.Clock.Advance(TimeSpan.FromSeconds(1));
            server.Board.PassTime();
        }
    }

    private AlertSpool SpoolOf(TestSchool server) => new(server.Board, new StoreOptions { DataFolder = _folder.Path });

    private void Restart()
    {
        _after.Wearers.SyncRules();
        SpoolOf(_after).Recover();
        _after.Alerts.Save();
    }
}
