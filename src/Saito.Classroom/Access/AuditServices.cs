using Microsoft.Extensions.DependencyInjection;
using Saito.Pipeline.Background;

namespace Saito.Classroom.Access;

public static class AuditServices
{
    public static IServiceCollection AddAuditLog(this IServiceCollection services) =>
        services
            .AddSingleton<AuditLog>()
            .AddPeriodicTask<AuditLog>(audit =>
                new("Saving the audit log", TimeSpan.FromSeconds(1), _ => Save(audit))
                {
                    OnStart = audit.Recover,
                    OnStop = () => Save(audit),
                }
            );

    private static void Save(AuditLog audit)
    {
        audit.Flush();
        audit.TrimSpool();
    }
}
