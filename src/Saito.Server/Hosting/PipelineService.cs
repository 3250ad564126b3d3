using Saito.Pipeline.Devices;
using Saito.Pipeline.Ingest;
using Saito.Pipeline.Journal;
using Saito.Pipeline.Queries;
using Saito.Pipeline.Writing;
using Saito.Storage;

namespace Saito.Server.Hosting;

/// <summary>Runs the pipeline's threads. It starts before the listeners and stops after them.</summary>
internal sealed class PipelineService(ReadingWriter writer, DeviceAccounts accounts, Workers workers) : IHostedService
{
    private static readonly TimeSpan DrainTime = TimeSpan.FromSeconds(5);

    public Task StartAsync(CancellationToken cancellationToken)
    {
        accounts.Load();
        workers.Start(writer.Run);
        workers.Start(accounts.KeepFresh);
        return Task.CompletedTask;
    }

    public async Task StopAsync(CancellationToken cancellationToken)
    {
        await writer.CatchUpAsync(DrainTime, CancellationToken.None);
        if (await workers.TryStopAsync(DrainTime))
        {
            accounts.SaveCopy();
        }
    }
}

internal static class PipelineServices
{
    // SQLite has one writer. docs/performance.md has the measurements.
    private const int EmbeddedWriters = 1;
    private const int SqlServerWriters = 4;

    public static IServiceCollection AddPipeline(this IServiceCollection services, Settings settings)
    {
        var zone = settings.Zone();
        var capBytes = (long)settings.JournalCapMb << 20;
        var journal = new JournalOptions { Folder = Path.Combine(settings.Data, "journal"), CapBytes = capBytes };
        return services
            .AddSingleton(new StoreOptions
            {
                DataFolder = settings.Data,
                SqlServer = settings.SqlServer,
                Key = settings.Key,
                SqlDataPath = settings.SqlDataPath,
                SqlLogPath = settings.SqlLogPath,
            })
            .AddSingleton(journal with { SegmentSizeBytes = Math.Min(journal.SegmentSizeBytes, capBytes / 4) })
            .AddSingleton(new WriterOptions { Lanes = settings.Writers ?? (string.IsNullOrEmpty(settings.SqlServer) ? EmbeddedWriters : SqlServerWriters) })
            .AddSingleton<Store>()
            .AddSingleton<JournalWriter>()
            .AddSingleton<DeviceDirectory>()
            .AddSingleton(provider => ActivatorUtilities.CreateInstance<DeviceAccounts>(provider, settings.Data))
            .AddSingleton(provider => new ThreadLocal<Intake>(() => ActivatorUtilities.CreateInstance<Intake>(provider, zone)))
            .AddSingleton<ReadingWriter>()
            .AddSingleton<ReadingQuery>()
            .AddSingleton<Workers>()
            .AddHostedService<PipelineService>();
    }
}
