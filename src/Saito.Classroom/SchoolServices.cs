using Microsoft.Extensions.DependencyInjection;
using Saito.Pipeline.Background;

namespace Saito.Classroom;

public static class SchoolServices
{
    public static IServiceCollection AddSchool(this IServiceCollection services) =>
        services
            .AddSingleton<School>()
            .AddPeriodicTask<School>(school =>
                new("Reading the roster and the lessons", TimeSpan.FromSeconds(1), _ => school.Refresh())
                {
                    OnStart = school.LoadIfAvailable,
                }
            );
}
