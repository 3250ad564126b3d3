using Microsoft.Extensions.DependencyInjection;
using Saito.Pipeline.Background;
using Saito.Storage.Database;

namespace Saito.Classroom.District;

public static class DistrictServices
{
    public static IServiceCollection AddDistrict(this IServiceCollection services) =>
        services
            .AddSingleton<Peers>()
            .AddSingleton(provider =>
                SendHeartbeats(provider.GetRequiredService<Peers>(), provider.GetRequiredService<Store>())
            );

    private static PeriodicTask SendHeartbeats(Peers peers, Store store)
    {
        return new("Sending the heartbeat to other servers", TimeSpan.FromSeconds(1), _ => Send())
        {
            OnStop = peers.Leave,
        };

        void Send()
        {
            // No other server can use an embedded database.
            if (!store.IsEmbedded)
            {
                peers.Heartbeat();
            }
        }
    }
}
