using Microsoft.Extensions.Logging.Abstractions;
using Microsoft.Extensions.Time.Testing;
using Saito.Pipeline;
using Saito.Pipeline.Background;

namespace Saito.Tests.Background;

public sealed class PeriodicTaskHealthTests
{
    private readonly FakeTimeProvider _clock = new();
    private readonly PeriodicTaskHealth _health;

    public PeriodicTaskHealthTests() => _health = new PeriodicTaskHealth(_clock);

    [Fact]
    public async Task AFailingTaskIsReportedUntilItWorksAgain()
    {
        using var stop = new CancellationTokenSource();
        var repaired = new TaskCompletionSource();
        var task = new PeriodicTask("Calling the webhook", TimeSpan.FromMilliseconds(5), _ =>
        {
            if (!repaired.Task.IsCompleted)
            {
                throw new IOException("Connection refused.");
            }
        });
        var running = DedicatedThread.Run(() =>
            task.Repeat(TimeProvider.System, NullLogger.Instance, _health, stop.Token)
        );

        await Wait.UntilAsync(() => Task.FromResult(_health.Problems().Any()));
        Assert.EndsWith("Calling the webhook. Connection refused.", Assert.Single(_health.Problems()).Text);

        repaired.SetResult();
        await Wait.UntilAsync(() => Task.FromResult(!_health.Problems().Any()));
        await stop.CancelAsync();
        await running;
    }

    [Fact]
    public void TasksThatFailForOneReasonAreOneProblem()
    {
        _health.RunEnded("Sending mail", "No database.");
        _health.RunEnded("Saving alerts", "No database.");

        Assert.EndsWith("Saving alerts, Sending mail. No database.", Assert.Single(_health.Problems()).Text);
    }

    [Fact]
    public void ARunThatNeverEndsIsReportedAfterTwoMinutes()
    {
        _health.RunStarted("Saving alerts");
        _clock.Advance(TimeSpan.FromSeconds(119));
        Assert.Empty(_health.Problems());

        _clock.Advance(TimeSpan.FromSeconds(1));

        Assert.Contains("Saving alerts", Assert.Single(_health.Problems()).Text);
    }
}
