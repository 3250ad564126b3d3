using System.CommandLine;
using Saito.Server.Access;
using Saito.Server.Client;
using Saito.Server.Configuration;
using Saito.Server.Demo;
using Saito.Server.Hosting;
using Saito.Storage.School;

namespace Saito.Server.Commands;

internal static class DemoCommand
{
    public static Command Create()
    {
        var http = new Option<int>("--http-port")
        {
            Description = "0 takes a free port.",
            DefaultValueFactory = _ => 8080,
        };
        var mqtt = new Option<int>("--mqtt-port")
        {
            Description = "0 takes a free port.",
            DefaultValueFactory = _ => 1883,
        };
        var command = new Command(
            "demo",
            "Run a simulated school in a throwaway folder, and print a link that signs in."
        )
        {
            http,
            mqtt,
        };
        command.SetAction(
            (parsed, cancel) => RunInTempFolderAsync(parsed.GetValue(http), parsed.GetValue(mqtt), cancel)
        );
        return command;
    }

    private static async Task RunInTempFolderAsync(int httpPort, int mqttPort, CancellationToken cancel)
    {
        var folder = Directory.CreateTempSubdirectory("saito-demo-");
        try
        {
            // The machine's own settings are left out, so that a demo never reaches a real database or mail server.
            var settings = new Dictionary<string, string?>
            {
                ["Saito:Data"] = folder.FullName,
                ["Saito:HttpPort"] = $"{httpPort}",
                ["Saito:MqttPort"] = $"{mqttPort}",
            };
            await RunAsync(new ConfigurationBuilder().AddInMemoryCollection(settings).Build(), cancel);
        }
        finally
        {
            folder.Delete(recursive: true);
        }
    }

    private static async Task RunAsync(IConfiguration configuration, CancellationToken cancel)
    {
        await using var app = SaitoHost.Build(configuration);
        var link = app.Services.GetRequiredService<WelcomeLink>();
        link.DemoAccount = SchoolRow.NextId();
        await app.StartAsync(cancel);
        var demo = ActivatorUtilities.CreateInstance<DemoSchool>(app.Services);
        demo.Create(link.DemoAccount.Value);
        using var server = new ServerClient(app.Services.GetRequiredService<Settings>().Data);
        var running = demo.RunAsync(server, app.Lifetime.ApplicationStopping);
        Console.WriteLine(
            $"\nThe demo school is running. Open this link to sign in, and press Ctrl+C to end:\n\n    {link.Url}\n"
        );
        await app.WaitForShutdownAsync(cancel);
        await running;
    }
}
