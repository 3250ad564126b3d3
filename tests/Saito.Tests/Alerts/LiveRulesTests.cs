using Microsoft.Extensions.Time.Testing;
using Saito.Classroom.Alerts.Rules;
using Saito.Pipeline.Devices;
using Saito.Pipeline.Records;
using Saito.Storage;
using Saito.Storage.Catalog;
using Saito.Storage.School;

namespace Saito.Tests.Alerts;

public sealed class LiveRulesTests : IDisposable
{
    private static readonly Wearer InLesson = new(LessonSince: TestPipeline.Now);

    private readonly FakeTimeProvider _clock = new(UnixTime.ToDateTime(TestPipeline.Now));
    private readonly List<(AlertChange Change, Alert Alert)> _changes = [];
    private readonly LiveRules _rules;
    private readonly TestPipeline _pipeline;

    public LiveRulesTests()
    {
        _rules = new LiveRules(_clock);
        _rules.Changed += (change, alert) => _changes.Add((change, alert));
        _pipeline = new TestPipeline(watchers: [_rules]);
    }

    private string Changes => string.Join(", ", _changes.Select(change => $"{change.Change} {change.Alert.Kind}"));

    [Fact]
    public void AWarningIsUpgradedAndEndsAsOneAlert()
    {
        Send(20, "\"hr\":175");
        Send(10, "\"hr\":190");
        Send(20, "\"hr\":100");

        Assert.Equal("Raised Tachycardia, Upgraded Tachycardia, Ended Tachycardia", Changes);
        Assert.Single(_changes.DistinctBy(change => (change.Alert.Id, change.Alert.Since)));
    }

    [Theory]
    [InlineData(3 * 3600)]
    [InlineData(5 * 60)]
    public void AReadingFromTheFutureDoesNotHideThePresent(int secondsAhead)
    {
        Send(1, "\"hr\":80", secondsAhead);
        Send(8, "\"hr\":190");

        Assert.Equal("Raised Tachycardia", Changes);
    }

    [Fact]
    public void AnUnsetClockAndABrokenProbeDoNotStopAnAlert()
    {
        Send(8, "\"skin_temp\":nan,\"hr\":188", -1_790_000_000 + 9);

        Assert.Equal("Raised Tachycardia", Changes);
    }

    [Fact]
    public void LateAndRepeatedReadingsLeaveAnAlertOn()
    {
        Send(10, "\"hr\":185");
        Resend(fromSecond: -50, count: 30, rate: 70);
        Resend(fromSecond: 0, count: 10, rate: 185);

        Assert.Equal("Raised Tachycardia", Changes);
    }

    [Fact]
    public void ABacklogRaisesNothingAboutThePastButItsPresentCounts()
    {
        var rates = Signals
            .Steps(100, 100, 190, 100, 100, 100, 101, 100, 100, 100, 190, 100)
            .Select(sample => sample.Value);

        _pipeline.Send(
            $$"""{"ts":{{TestPipeline.Now - (600 * UnixTime.Second)}},"hz":1,"hr":[{{string.Join(',', rates)}}]}"""
        );

        Assert.Equal(-100, Signals.SecondOf(Assert.Single(_changes).Alert.Since));
    }

    [Fact]
    public void LosingTheSignalIsOneAlertAndClearsNoOther()
    {
        _rules.SetWearer(_pipeline.Band, "ana", InLesson);
        Send(10, "\"hr\":190,\"skin_temp\":33");
        Pass(8);
        Assert.Equal("Raised Tachycardia", Changes);

        Pass(120);
        Send(2, "\"skin_temp\":33");
        Send(10, "\"hr\":100,\"skin_temp\":33");

        Assert.Equal("Raised Tachycardia, Raised SignalLost, Ended SignalLost", Changes);
        Assert.All(_changes, change => Assert.Equal("ana", change.Alert.WearerId));
    }

    [Fact]
    public void SilenceIsScaledToThePeriodAndCountsOnlyInALesson()
    {
        _rules.SetWearer(_pipeline.Band, "ana", InLesson);
        for (var reading = 0; reading < 4; reading++)
        {
            Send(1, "\"core_temp\":37");
            Pass(29);
        }

        Pass(55);
        Assert.Empty(_changes);
        Pass(10);
        _rules.SetWearer(_pipeline.Band, "ana", Wearer.Unassigned);
        Pass(600);

        Assert.Equal("Raised SignalLost, Ended SignalLost", Changes);
    }

    [Fact]
    public void APulseThatStopsIsMissedWhileOtherReadingsGoOn()
    {
        _rules.SetWearer(_pipeline.Band, "ana", InLesson);
        Send(5, "\"hr\":80,\"skin_temp\":33");
        Send(15, "\"skin_temp\":33");

        Assert.Equal(("Raised SignalLost", "hr"), (Changes, _changes[0].Alert.Channel));
    }

    [Theory]
    [InlineData("ana", "Raised Tachycardia")]
    [InlineData("ben", "")]
    public void ANewWearerStartsANewBaseline(string next, string expected)
    {
        _rules.SetWearer(_pipeline.Band, "ana", InLesson);
        Send(20, "\"hr\":55");
        _rules.SetWearer(_pipeline.Band, next, InLesson);
        Send(20, "\"hr\":150");

        Assert.Equal(expected, Changes);
    }

    [Theory]
    [InlineData("\"grid\":[[0,200],[150,null]]", "\"grid\":[[0,2],[1,0]]")]
    [InlineData(
        "\"load_fl\":90,\"load_fr\":10,\"load_bl\":90,\"load_br\":90",
        "\"load_fl\":1,\"load_fr\":0,\"load_bl\":-1,\"load_br\":2"
    )]
    public void FramesAndCornersShowAStudentLeavingUntilThePhaseEnds(string occupied, string empty)
    {
        _rules.SetWearer(_pipeline.Band, "ana", InLesson with { Phase = PhaseKind.Standing, Place = Place.Mat });
        Send(10, occupied);
        Send(10, empty);
        _rules.SetWearer(_pipeline.Band, "ana", InLesson with { Phase = PhaseKind.Movement, Place = Place.Mat });

        Assert.Equal("Raised LeftPlace, Ended LeftPlace", Changes);
    }

    [Fact]
    public void AxesThatComeInMessagesOfTheirOwnAreJudgedTogether()
    {
        foreach (var axis in "xyz")
        {
            var values = Signals
                .Wave(32, 40, second => 0.5 * Math.Sin(8 * Math.PI * second))
                .Select(sample => FormattableString.Invariant($"{sample.Value:0.000}"));
            var start = TestPipeline.Now - (40 * UnixTime.Second);
            _pipeline.Send($$"""{"ts":{{start}},"hz":32,"acc_{{axis}}":[{{string.Join(',', values)}}]}""");
        }

        Assert.Equal("Raised RhythmicMovement", Changes);
    }

    [Fact]
    public void ReadingsAllocateNothing()
    {
        Series[] series =
        [
            .. Sensor.All.Select(sensor => _pipeline.Directory.Get(new SeriesName("band", sensor.Channel))),
        ];
        var rows = new Row[series.Length];
        var before = 0L;
        for (var tick = 0; tick < 3200; tick++)
        {
            var time = TestPipeline.Now + (tick * UnixTime.Second / 32);
            before = tick == 320 ? GC.GetAllocatedBytesForCurrentThread() : before;
            for (var slot = 0; slot < rows.Length; slot++)
            {
                rows[slot] = new Row(slot, time, Math.Clamp(80, Sensor.All[slot].Minimum, Sensor.All[slot].Maximum));
            }

            _rules.Watch(series, rows, [], time);
        }

        // Only the alerts that these values raise take memory.
        Assert.InRange(GC.GetAllocatedBytesForCurrentThread() - before, 0, 20_000);
    }

    public void Dispose() => _pipeline.Dispose();

    /// <summary>Sends the same fields once a second.</summary>
    private void Send(int seconds, string fields, int clockError = 0)
    {
        for (var second = 0; second < seconds; second++)
        {
            _pipeline.Send($$"""{"ts":{{_clock.GetUtcNow().ToUnixTimeSeconds() + clockError}},{{fields}}}""");
            Pass(1);
        }
    }

    /// <summary>Sends a heart rate for each of some past seconds, all at once.</summary>
    private void Resend(int fromSecond, int count, int rate)
    {
        var rates = string.Join(',', Enumerable.Repeat(rate, count));
        _pipeline.Send($$"""{"ts":{{TestPipeline.Now + (fromSecond * UnixTime.Second)}},"hz":1,"hr":[{{rates}}]}""");
    }

    private void Pass(int seconds)
    {
        for (var second = 0; second < seconds; second++)
        {
            _clock.Advance(TimeSpan.FromSeconds(1));
            _pipeline.Clock.SetUtcNow(_clock.GetUtcNow());
            _rules.Tick(_clock.UnixNow());
        }
    }
}
