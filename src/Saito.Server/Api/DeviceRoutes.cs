using Microsoft.AspNetCore.Http.HttpResults;
using Saito.Pipeline.Devices;
using Saito.Server.Http;
using Saito.Server.Mqtt;
using Saito.Storage;

namespace Saito.Server.Api;

internal sealed record NewDevice(string? Name, bool Gateway = false);

internal sealed record DeviceToken(string Name, string Token);

/// <summary>A device, and what this server has seen of it since start-up.</summary>
internal sealed record DeviceInfo(
    string Name,
    bool Gateway,
    bool HasToken,
    bool Connected,
    DateTime? LastSeen,
    DateTime? LastBadClock,
    string? ClockProblem,
    DateTime? LastSharedClientId
);

internal static class DeviceRoutes
{
    public static void MapDevices(this IEndpointRouteBuilder routes)
    {
        var devices = routes.MapGroup("/api/devices");
        devices.MapGet("", List).WithSummary("All devices.");
        devices
            .MapPost("", CreateAsync)
            .ProducesProblem(400)
            .ProducesProblem(409)
            .WithSummary("Adds a device. Its token is shown this once.");
        devices.MapGet("/{name}", Get).ProducesProblem(404).WithSummary("One device.");
        devices
            .MapPost("/{name}/token", RenewAsync)
            .ProducesProblem(404)
            .WithSummary("Gives a device a new token. The old one, and its connections, end at once.");
        devices
            .MapDelete("/{name}/token", RevokeAsync)
            .ProducesProblem(404)
            .WithSummary("Revokes a device's token and ends its connections. Its readings stay.");
    }

    private static IEnumerable<DeviceInfo> List(DeviceDirectory directory, MqttListener mqtt) =>
        directory.All.OrderBy(device => device.Name, StringComparer.Ordinal).Select(device => Info(device, mqtt));

    private static DeviceInfo Get(string name, DeviceDirectory directory, MqttListener mqtt) =>
        Info(directory.Find(name) ?? throw UnknownDevice(name), mqtt);

    private static async Task<Created<DeviceToken>> CreateAsync(
        NewDevice device,
        DeviceDirectory directory,
        DeviceAccounts accounts,
        DatabaseCalls database,
        CancellationToken cancel
    )
    {
        var name = device.Name ?? "";
        if (directory.ProblemOfNew(name) is { } problem)
        {
            throw new BadHttpRequestException(problem);
        }

        var token = await database.RunAsync(() => accounts.Create(name, device.Gateway), cancel)
            ?? throw new BadHttpRequestException(
                $"There is already a device {name}. \"saito device token\" gives it a new token.",
                StatusCodes.Status409Conflict
            );
        return TypedResults.Created($"/api/devices/{Uri.EscapeDataString(name)}", new DeviceToken(name, token));
    }

    private static async Task<DeviceToken> RenewAsync(
        string name,
        DeviceAccounts accounts,
        DatabaseCalls database,
        CancellationToken cancel
    )
    {
        var token = Tokens.New();
        var exists = await database.RunAsync(() => accounts.TrySetToken(name, token), cancel);
        return exists ? new DeviceToken(name, token) : throw UnknownDevice(name);
    }

    private static async Task<NoContent> RevokeAsync(
        string name,
        DeviceAccounts accounts,
        DatabaseCalls database,
        CancellationToken cancel
    )
    {
        var exists = await database.RunAsync(() => accounts.TrySetToken(name, null), cancel);
        return exists ? TypedResults.NoContent() : throw UnknownDevice(name);
    }

    private static DeviceInfo Info(Device device, MqttListener mqtt) =>
        new(
            device.Name,
            device.IsGateway,
            device.CanSignIn,
            mqtt.Sessions.IsConnected(device),
            TimeOrNull(device.LastSeen),
            TimeOrNull(device.LastBadClock),
            device.ClockProblem,
            TimeOrNull(device.LastSharedClientId)
        );

    private static DateTime? TimeOrNull(long time) => time == 0 ? null : UnixTime.ToDateTime(time);

    public static BadHttpRequestException UnknownDevice(string name) =>
        Problems.NotFound($"There is no device {name}.");
}
