using Microsoft.Extensions.DependencyInjection;

namespace Saito.Pipeline.Background;

public static class PeriodicTaskServices
{
    /// <summary>Has the server run a task that needs one service.</summary>
    public static IServiceCollection AddPeriodicTask<TService>(
        this IServiceCollection services,
        Func<TService, PeriodicTask> describe
    )
        where TService : notnull =>
        services.AddSingleton(provider => describe(provider.GetRequiredService<TService>()));
}
