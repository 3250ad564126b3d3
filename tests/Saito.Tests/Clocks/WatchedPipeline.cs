using System.Text;
using Microsoft.Extensions.Logging.Abstractions;
using Saito.Classroom.Alerts.Rules;
using Saito.Classroom.Live;
using Saito.Pipeline.Devices;
using Saito.Pipeline.Ingest;
using Saito.Pipeline.Writing;
using Saito.Storage;

namespace Saito.Tests.Clocks;

/// <summary>The pipeline with the live rules and values watching it, on a clock that the test moves.</summary>
internal sealed class WatchedPipeline : IDisposable
{
    private readonly Intake _intake;
    private readonly LiveRules _rules;

    public WatchedPipeline(Backend? backend = null)
    {
        Pipeline = new TestPipeline(backend);
        _rules = new LiveRules(Pipeline.Clock);
        _rules.Changed += (change, alert) =>
        {
            if (change != AlertChange.Ended)
            {
                Alerts.Add((Seconds, alert));
            }
        };
        var zone = TimeZoneInfo.FindSystemTimeZoneById("America/Los_Angeles");
        _intake = new Intake(Pipeline.Journal, Pipeline.Directory, Pipeline.Clock, zone, [_rules, Live]);
        File = new ClockFile(
            Pipeline.Directory,
            Pipeline.Backend.Folder.Path,
            Pipeline.Clock,
            NullLogger<ClockFile>.Instance
        );
    }

    public TestPipeline Pipeline { get; }

    public LiveReadings Live { get; } = new();

    public ClockFile File { get; }

    /// <summary>Each alert as it was raised or upgraded, with the second at which that happened.</summary>
    public List<(double At, Alert Alert)> Alerts { get; } = [];

    public IEnumerable<double> UrgentAt =>
        Alerts.Where(entry => entry.Alert.Severity == Severity.Urgent).Select(entry => entry.At);

    /// <summary>The server's time, counted from <see cref="TestPipeline.Now"/>.</summary>
    public double Seconds => SecondsOf(Pipeline.Clock.UnixNow());

    public static double SecondsOf(long time) => (double)(time - TestPipeline.Now) / UnixTime.Second;

    /// <summary>Unix milliseconds for a time that is counted from <see cref="TestPipeline.Now"/>.</summary>
    public static long Ts(double seconds) => (TestPipeline.Now / 1000) + (long)Math.Round(seconds * 1000);

    public void Send(
        double at,
        string payload,
        string topic = "saito/band",
        Device? sender = null,
        bool isResent = false
    )
    {
        Pipeline.Clock.SetUtcNow(UnixTime.ToDateTime(Ts(at) * 1000));
        sender ??= Pipeline.Directory.Get(topic.Split('/')[1]);
        _intake.Accept(sender, topic, Encoding.UTF8.GetBytes(payload), isResent: isResent);
        _ = _intake.Commit();
        _rules.Tick(Pipeline.Clock.UnixNow());
    }

    public void SendHeartRate(double at, long ts, double rate, string device = "band") =>
        Send(at, FormattableString.Invariant($$"""{"ts":{{ts}},"hr":{{rate}}}"""), $"saito/{device}");

    /// <summary>Does the background work, and returns the counts.</summary>
    public ReadingCounts Settle()
    {
        Pipeline.Settle();
        new ReadingMover(Pipeline.Directory, Pipeline.Writer, Pipeline.Store, Pipeline.Clock).MoveWaiting(default);
        return Pipeline.Settle();
    }

    /// <summary>The stored times of a channel, to a tenth of a second.</summary>
    public List<double> StoredAt(string channel = "hr")
    {
        Settle();
        return Pipeline.Readings(channel).ConvertAll(reading => Math.Round(SecondsOf(reading.Time), 1) + 0.0);
    }

    public void Dispose() => Pipeline.Dispose();
}
