using Microsoft.Extensions.DependencyInjection;
using Saito.Pipeline.Background;

namespace Saito.Classroom.Alerts.Coverage;

public static class CoverageServices
{
    public static IServiceCollection AddCoverage(this IServiceCollection services) =>
        services
            .AddSingleton<CoverageWatch>()
            .AddSingleton<MissedEpisodes>()
            .AddPeriodicTask<CoverageWatch>(watch =>
                new("Checking that every student is watched", TimeSpan.FromSeconds(1), _ => watch.Check())
                {
                    OnStart = watch.Check,
                }
            )
            .AddPeriodicTask<MissedEpisodes>(missed =>
                new("Looking for missed episodes", TimeSpan.FromSeconds(2), missed.Search)
            );
}
