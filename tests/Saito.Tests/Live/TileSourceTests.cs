using Saito.Classroom.Alerts.Rules;
using Saito.Classroom.Live;

namespace Saito.Tests.Live;

public sealed class TileSourceTests : IDisposable
{
    private const long Cranes = 1;
    private const long Zoe = 11;

    private readonly TestSchool _school = new();

    public void Dispose() => _school.Dispose();

    [Theory]
    [InlineData(9, false)]
    [InlineData(11, true)]
    public void OneGapDoesNotKeepABandsLastValueLive(int silence, bool isStale)
    {
        SendAfter(1, 1, 1, 35);

        Wait(silence);

        Assert.Equal(isStale, TileOfZoe().Hr!.Stale);
    }

    [Theory]
    [InlineData(1, 9, false)]
    [InlineData(1, 11, true)]
    [InlineData(40, 119, false)]
    [InlineData(40, 121, true)]
    public void ATileGoesStaleWhenTheRulesLoseTheSignal(int pace, int silence, bool isStale)
    {
        _school.Lessons.Start(Cranes);
        SendAfter(pace, pace, pace, pace);

        Wait(silence);
        _school.Rules.Tick(_school.Clock.Now);

        Assert.Equal(isStale, TileOfZoe().Hr!.Stale);
        Assert.Equal(isStale, _school.Board.Shown.Any(alert => alert.Kind == AlertKind.SignalLost));
    }

    [Fact]
    public void ACuffsPulseDoesNotHideThatTheBandIsSilent()
    {
        Give("band", """{"hr":70,"skin_temp":33}""");
        Give("cuff", """{"hr":90,"bp_sys":110}""");
        Wait(1);
        _school.Send("band", """{"hr":71}""");
        Wait(60);

        _school.Send("cuff", """{"hr":91,"bp_sys":110}""");

        Assert.Equal((TileState.Stale, 71), (TileOfZoe().State, TileOfZoe().Hr!.Value));
    }

    [Theory]
    [InlineData("""{"cop_x":1}""", TileState.NoBand)]
    [InlineData("""{"head_x":1}""", TileState.NoBand)]
    [InlineData("""{"acc_x":1}""", TileState.Waiting)]
    [InlineData("""{"battery":90}""", TileState.Waiting)]
    public void ATileWaitsOnlyForADeviceThatMaySendAVitalSign(string sent, TileState state)
    {
        Give("device", sent);

        Assert.Equal(state, TileOfZoe().State);
    }

    private void Give(string device, string sent)
    {
        _school.Send(device, sent);
        _school.Assignments.Give(device, Cranes, Zoe);
    }

    private void SendAfter(params int[] waits)
    {
        Give("band", """{"hr":70}""");
        foreach (var wait in waits)
        {
            Wait(wait);
            _school.Send("band", """{"hr":70}""");
        }
    }

    private void Wait(int seconds) => _school.Pipeline.Clock.Advance(TimeSpan.FromSeconds(seconds));

    private Tile TileOfZoe() =>
        Tile.Of(_school.School.State.People[Zoe], _school.School.State, _school.Live, _school.Clock.Now);
}
