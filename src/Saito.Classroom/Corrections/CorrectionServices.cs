using Microsoft.Extensions.DependencyInjection;

namespace Saito.Classroom.Corrections;

public static class CorrectionServices
{
    public static IServiceCollection AddCorrections(this IServiceCollection services) =>
        services.AddSingleton<AlertReview>().AddSingleton<WearerCorrections>();
}
