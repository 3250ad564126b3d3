using Microsoft.Extensions.DependencyInjection;
using Saito.Pipeline.Background;

namespace Saito.Classroom.Alerts.Board;

public static class AlertBoardServices
{
    public static IServiceCollection AddAlertBoard(this IServiceCollection services) =>
        services
            .AddSingleton<AlertBoard>()
            .AddSingleton<Escalation>()
            .AddPeriodicTask<AlertBoard>(board =>
                new("Saving alerts", TimeSpan.FromSeconds(1), _ => board.Save()) { OnStop = board.Save }
            )
            .AddPeriodicTask<Escalation>(escalation =>
                new("Escalating alerts by e-mail", TimeSpan.FromSeconds(1), _ => escalation.Mail())
            )
            .AddPeriodicTask<Escalation>(escalation =>
                new("Calling the webhook", TimeSpan.FromSeconds(5), escalation.Post)
            );
}
