using Microsoft.Extensions.DependencyInjection;
using Saito.Classroom.Alerts.Learning;
using Saito.Pipeline.Background;

namespace Saito.Classroom.Alerts.Monitoring;

public static class MonitoringServices
{
    public static IServiceCollection AddMonitoring(this IServiceCollection services) =>
        services
            .AddMovementLearning()
            .AddSingleton<Wearers>()
            .AddSingleton<WearerHistory>()
            .AddSingleton(provider =>
                FollowWearers(provider.GetRequiredService<Wearers>(), provider.GetRequiredService<School>())
            );

    private static PeriodicTask FollowWearers(Wearers wearers, School school)
    {
        school.Changed += wearers.SyncRules;
        school.ClassChanged += wearers.SyncDevices;
        return new("Following who has which device", TimeSpan.FromSeconds(5), _ => wearers.SyncRules());
    }
}
