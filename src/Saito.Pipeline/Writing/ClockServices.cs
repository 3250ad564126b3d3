using Microsoft.Extensions.DependencyInjection;
using Saito.Pipeline.Background;
using Saito.Pipeline.Devices;
using Saito.Storage;

namespace Saito.Pipeline.Writing;

public static class ClockServices
{
    private static readonly TimeSpan Period = TimeSpan.FromMilliseconds(250);

    /// <summary>Adds the background work for devices whose clocks are wrong.</summary>
    public static IServiceCollection AddClockCorrections(this IServiceCollection services) =>
        services
            .AddSingleton(provider =>
                ActivatorUtilities.CreateInstance<ClockFile>(
                    provider,
                    provider.GetRequiredService<StoreOptions>().DataFolder
                )
            )
            .AddSingleton<ReadingMover>()
            .AddPeriodicTask<ClockFile>(file =>
                new("Saving the devices' clocks", Period, _ => file.SaveIfDue())
                {
                    OnStart = file.Load,
                    OnStop = file.Save,
                }
            )
            .AddPeriodicTask<ReadingMover>(mover =>
                new("Moving readings to their right times", Period, mover.MoveWaiting)
            );
}
