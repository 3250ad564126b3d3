using Saito.Pipeline;
using Saito.Pipeline.Backup;
using Saito.Server.Access;
using Saito.Server.Api;
using Saito.Server.Configuration;
using Saito.Server.Dashboard;
using Saito.Server.Mqtt;

namespace Saito.Server.Hosting;

/// <summary>Puts the server together.</summary>
internal static class SaitoHost
{
    public static WebApplication Build(IConfiguration configuration)
    {
        var settings = Settings.From(configuration);
        Disk.CreateFolder(settings.Data);
        DataFolder.EnsureUsable(settings.Data);

        var builder = WebApplication.CreateEmptyBuilder(
            new WebApplicationOptions
            {
                ApplicationName = typeof(SaitoHost).Assembly.GetName().Name,
                ContentRootPath = AppContext.BaseDirectory,
            }
        );
        ConfigureLogging(builder.Logging, configuration);
        builder
            .Services.AddSystemd()
            .AddWindowsService(service => service.ServiceName = "Saito")
            .AddSingleton(settings)
            .AddSingleton(TimeProvider.System)
            .AddPipeline(settings)
            .AddMqtt()
            .AddClassroom(settings, configuration)
            .AddAccess(settings)
            .AddHealth()
            .AddStageMetrics()
            .AddApi()
            .AddDashboard();
        builder.AddListeners(settings);

        var app = builder.Build();

        // Creating this service writes admin.token, if the data folder has none.
        app.Services.GetRequiredService<AdminToken>();
        app.Services.GetRequiredService<WelcomeLink>().AnnounceWhenReady();
        app.UseApiErrors();
        app.UseMqttOverWebSockets();
        app.UseAssets();
        app.UseRouting();
        app.UseAccess();
        app.MapApi();
        app.MapDashboard();
        return app;
    }

    private static void ConfigureLogging(ILoggingBuilder logging, IConfiguration configuration)
    {
        logging.AddFilter("Microsoft", LogLevel.Warning);
        logging.AddFilter(typeof(BearerAuthentication).FullName, LogLevel.Warning);
        logging.AddFilter("Microsoft.AspNetCore.DataProtection", LogLevel.Error);
        logging.AddFilter("Microsoft.Extensions.Hosting.Internal.Host", LogLevel.Critical);

        // This one would log each request's path, which can hold a ThingsBoard token, and add it to other entries.
        logging.AddFilter("Microsoft.AspNetCore.Hosting.Diagnostics", LogLevel.None);

        logging.AddConfiguration(configuration.GetSection("Logging"));
        logging.AddSimpleConsole(console =>
        {
            console.SingleLine = true;
            console.TimestampFormat = "yyyy-MM-dd HH:mm:ss ";
        });
    }
}
