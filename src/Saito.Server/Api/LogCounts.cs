using Prometheus;

namespace Saito.Server.Api;

/// <summary>
/// Counts what is logged as a warning or worse, so that a monitor also hears of the faults that have no metric of their
/// own.
/// </summary>
internal sealed class LogCounts(CollectorRegistry registry) : ILoggerProvider, ILogger
{
    private static readonly LogLevel[] CountedLevels = [LogLevel.Warning, LogLevel.Error, LogLevel.Critical];

    // All three exist from the start, as Prometheus sees no increase in a count that first appears at 1.
    private readonly Dictionary<LogLevel, Counter.Child> _counts = CountedLevels.ToDictionary(
        level => level,
        level => CreateCounter(registry, level)
    );

    public ILogger CreateLogger(string categoryName) => this;

    public bool IsEnabled(LogLevel logLevel) => _counts.ContainsKey(logLevel);

    public void Log<TState>(
        LogLevel logLevel,
        EventId eventId,
        TState state,
        Exception? exception,
        Func<TState, Exception?, string> formatter
    ) => _counts.GetValueOrDefault(logLevel)?.Inc();

    public IDisposable? BeginScope<TState>(TState state)
        where TState : notnull => null;

    public void Dispose() { }

    private static Counter.Child CreateCounter(CollectorRegistry registry, LogLevel level)
    {
        var factory = Prometheus.Metrics.WithCustomRegistry(registry);
        var counter = factory.CreateCounter("saito_log_messages_total", "Warnings and errors in the log.", "level");
        return counter.WithLabels(level.ToString().ToLowerInvariant());
    }
}
