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
            async (parsed, cancel) =>
            {
                var folder = Directory.CreateTempSubdirectory("saito-demo-");
                try
                {
                    // None of the machine's settings: a demo must never reach a real database or mail server.
                    await RunAsync(
                        new ConfigurationBuilder()
                            .AddInMemoryCollection([
                                new("Saito:Data", folder.FullName),
                                new("Saito:HttpPort", $"{parsed.GetValue(http)}"),
                                new("Saito:MqttPort", $"{parsed.GetValue(mqtt)}"),
                            ])
                            .Build(),
                        cancel
                    );
                }
                finally
                {
                    folder.Delete(recursive: true);
                }
            }
        );
        return command;
    }

    private static async Task RunAsync(IConfiguration configuration, CancellationToken cancel)
    {
        await using var app = SaitoHost.Build(configuration);
        var link = app.Services.GetRequiredService<WelcomeLink>();
        link.DemoAccount = SchoolRow.NextId();
        await app.StartAsync(cancel);
        var demo = ActivatorUtilities.CreateInstance<DemoSchool>(app.Services);
        demo.Found(link.DemoAccount.Value);
        using var server = new ServerClient(app.Services.GetRequiredService<Settings>().Data);
        var running = demo.RunAsync(server, app.Lifetime.ApplicationStopping);
        Console.WriteLine(
            $"\nThe demo school is running. Open this link to sign in, and press Ctrl+C to end:\n\n    {link.Url}\n"
        );
        await app.WaitForShutdownAsync(cancel);
        await running;
    }
}
