using Microsoft.Extensions.DependencyInjection;
using Saito.Pipeline.Background;

namespace Saito.Classroom.Access;

public static class AuditServices
{
    public static IServiceCollection AddAuditLog(this IServiceCollection services) =>
        services
            .AddSingleton<AuditLog>()
            .AddPeriodicTask<AuditLog>(audit =>
                new("Saving the audit log", TimeSpan.FromSeconds(1), _ => audit.Flush()) { OnStop = audit.Flush }
            );
}
