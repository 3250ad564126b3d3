using Saito.Pipeline.Ingest;
using Saito.Server.Configuration;
using Saito.Server.Hub;

namespace Saito.Server.Mqtt;

internal static class MqttServices
{
    public static IServiceCollection AddMqtt(this IServiceCollection services) =>
        services
            .AddSingleton(provider =>
                ActivatorUtilities.CreateInstance<WatchOnlyIntake>(
                    provider,
                    provider.GetRequiredService<Settings>().Zone()
                )
            )
            .AddSingleton<MqttListener>()
            .AddSingleton<HubLink>()
            .AddSingleton<IUpstreamBacklog>(provider => provider.GetRequiredService<HubLink>())
            .AddHostedService(provider => provider.GetRequiredService<HubLink>());
}
