using Microsoft.Extensions.DependencyInjection;
using Saito.Pipeline.Background;
using Saito.Pipeline.Ingest;

namespace Saito.Classroom.Alerts.Rules;

public static class RuleServices
{
    public static IServiceCollection AddAlertRules(this IServiceCollection services) =>
        services
            .AddSingleton<LiveRules>()
            .AddSingleton<IReadingWatcher>(provider => provider.GetRequiredService<LiveRules>())
            .AddSingleton(provider =>
                WatchForSilence(provider.GetRequiredService<LiveRules>(), provider.GetRequiredService<SchoolClock>())
            );

    private static PeriodicTask WatchForSilence(LiveRules rules, SchoolClock clock) =>
        new("Watching for silence", TimeSpan.FromSeconds(1), _ => rules.Tick(clock.Now))
        {
            // Before any reading, or a clock that is set back in the first second, as at boot, would go unnoticed.
            OnStart = () => rules.Tick(clock.Now),
        };
}
