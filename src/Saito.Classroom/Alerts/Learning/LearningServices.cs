using Microsoft.Extensions.DependencyInjection;
using Saito.Pipeline.Background;

namespace Saito.Classroom.Alerts.Learning;

public static class LearningServices
{
    public static IServiceCollection AddMovementLearning(this IServiceCollection services) =>
        services
            .AddSingleton<MovementLearning>()
            .AddSingleton(provider => Learn(provider.GetRequiredService<MovementLearning>()))
            .AddSingleton(provider => ForgetOld(provider.GetRequiredService<MovementLearning>()));

    private static PeriodicTask Learn(MovementLearning learning) =>
        new("Learning students' usual movement", TimeSpan.FromSeconds(5), _ => learning.Sync());

    private static PeriodicTask ForgetOld(MovementLearning learning) =>
        new("Forgetting old movement", TimeSpan.FromMinutes(30), _ => learning.ForgetOld());
}
