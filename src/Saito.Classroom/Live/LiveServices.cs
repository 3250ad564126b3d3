using Microsoft.Extensions.DependencyInjection;
using Saito.Pipeline.Background;
using Saito.Pipeline.Ingest;
using Saito.Storage.Database;

namespace Saito.Classroom.Live;

public static class LiveServices
{
    private static readonly TimeSpan Period = TimeSpan.FromSeconds(1);

    public static IServiceCollection AddLiveReadings(this IServiceCollection services) =>
        services
            .AddSingleton<LiveReadings>()
            .AddSingleton<IReadingWatcher>(provider => provider.GetRequiredService<LiveReadings>())
            .AddSingleton(provider =>
                SampleRates(provider.GetRequiredService<LiveReadings>(), provider.GetRequiredService<SchoolClock>())
            )
            .AddSingleton(provider =>
                LoadChannels(provider.GetRequiredService<LiveReadings>(), provider.GetRequiredService<Store>())
            );

    private static PeriodicTask SampleRates(LiveReadings live, SchoolClock clock) =>
        new("Measuring the devices' rates", Period, _ => live.SampleRates(clock.Now))
        {
            OnStart = () => live.SampleRates(clock.Now),
        };

    /// <summary>Reads the stored channels once, as soon as the database answers.</summary>
    private static PeriodicTask LoadChannels(LiveReadings live, Store store)
    {
        var isLoaded = false;
        return new("Reading the devices' channels", Period, _ => Load()) { OnStart = Load };

        void Load()
        {
            if (!isLoaded && store.IsPrepared)
            {
                live.Know(store.Series.Find().Select(series => series.Name));
                isLoaded = true;
            }
        }
    }
}
