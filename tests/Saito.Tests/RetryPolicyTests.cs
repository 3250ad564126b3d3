using Microsoft.Extensions.Time.Testing;
using Saito.Pipeline;

namespace Saito.Tests;

public sealed class RetryPolicyTests
{
    private readonly FakeTimeProvider _clock = new();
    private readonly RecordingLog<RetryPolicy> _log = new();
    private readonly RetryPolicy _retry;

    public RetryPolicyTests() => _retry = new RetryPolicy("Writing", _clock, _log);

    [Fact]
    public void TriesAreSecondsApartDuringALongFailure() => Assert.InRange(FailForTenMinutes(), 100, 250);

    [Fact]
    public void ALongFailureIsLoggedOnceAMinute()
    {
        FailForTenMinutes();
        _retry.Succeeded();

        Assert.InRange(_log.Entries.Count, 10, 12);
    }

    [Fact]
    public void TheProblemIsReportedUntilATrySucceeds()
    {
        FailForTenMinutes();
        Assert.Equal("refused", _retry.Problem);

        _retry.Succeeded();

        Assert.Null(_retry.Problem);
    }

    /// <summary>Returns the number of tries.</summary>
    private int FailForTenMinutes()
    {
        var end = _clock.GetUtcNow().AddMinutes(10);
        var tries = 0;
        while (_clock.GetUtcNow() < end)
        {
            _clock.Advance(_retry.Failed(new IOException("refused")));
            tries++;
        }

        return tries;
    }
}
