using Microsoft.Extensions.DependencyInjection;

namespace Saito.Pipeline.Monitoring;

public static class HealthServices
{
    /// <summary>Registers a check so that other services can also ask for it by its own type.</summary>
    public static IServiceCollection AddHealthCheck<TCheck>(this IServiceCollection services)
        where TCheck : class, IHealthCheck =>
        services.AddSingleton<TCheck>().AddSingleton<IHealthCheck>(provider => provider.GetRequiredService<TCheck>());

    public static IServiceCollection AddMetricSource<TSource>(this IServiceCollection services)
        where TSource : class, IMetricSource => services.AddSingleton<IMetricSource, TSource>();
}
