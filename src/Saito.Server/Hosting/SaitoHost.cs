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
        builder
            .Logging.AddFilter("Microsoft", LogLevel.Warning)
            .AddFilter(typeof(BearerAuthentication).FullName, LogLevel.Warning)
            .AddFilter("Microsoft.AspNetCore.DataProtection", LogLevel.Error)
            .AddFilter("Microsoft.Extensions.Hosting.Internal.Host", LogLevel.Critical)
            // It would put each request's path, which can hold a ThingsBoard token, in the log and in the scope of other entries.
            .AddFilter("Microsoft.AspNetCore.Hosting.Diagnostics", LogLevel.None)
            .AddConfiguration(configuration.GetSection("Logging"))
            .AddSimpleConsole(console =>
                (console.SingleLine, console.TimestampFormat) = (true, "yyyy-MM-dd HH:mm:ss ")
            );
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
}
