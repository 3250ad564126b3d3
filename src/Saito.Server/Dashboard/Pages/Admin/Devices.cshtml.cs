using Microsoft.AspNetCore.Mvc;
using Saito.Classroom;
using Saito.Pipeline.Devices;
using Saito.Server.Api;
using Saito.Server.Configuration;

namespace Saito.Server.Dashboard.Pages.Admin;

internal sealed class DevicesModel(DeviceDirectory directory, DeviceAccounts accounts, Settings settings) : SaitoPage
{
    public const int MostAtOnce = 500;

    public List<DeviceToken> Issued { get; } = [];

    /// <summary>The MQTT address, with the host name that the admin used to reach this page.</summary>
    public string Broker =>
        new UriBuilder(ServerAddress.Load(settings.Data).Mqtt) { Host = Request.Host.Host }.Uri.GetLeftPart(
            UriPartial.Authority
        );

    /// <summary>One device gets the name as it is. Several get the next free numbers after it.</summary>
    public async Task OnPostAddAsync(string? name, int count, bool gateway) =>
        await ChangeAsync(() => AddDevices(name, count, gateway), $"Added {count} devices named {name}");

    public async Task<IActionResult> OnPostTokenAsync(string? renew, string? revoke)
    {
        var name = renew ?? revoke ?? "";
        var token = renew is null ? null : Tokens.New();
        var redirect = await ChangeAsync(
            () => SchoolException.Unless(accounts.TrySetToken(name, token), $"There is no device {name}."),
            $"Ended the password of {name}"
        );
        if (token is null)
        {
            return redirect;
        }

        // A redirect would lose the new token, which is shown only once.
        Issued.Add(new DeviceToken(name, token));
        return Page();
    }

    private void AddDevices(string? name, int count, bool gateway)
    {
        SchoolException.Unless(count is >= 1 and <= MostAtOnce, $"Add from 1 to {MostAtOnce} devices at once.");
        var prefix = SchoolException.Required(name, "the name");
        var names = count == 1 ? [prefix] : FreeNames(prefix).Take(count);
        foreach (var deviceName in names)
        {
            if (directory.ProblemOfNew(deviceName) is { } problem)
            {
                throw new SchoolException(problem);
            }

            var token = accounts.Create(deviceName, gateway)
                ?? throw new SchoolException($"There is already a device {deviceName}.");
            Issued.Add(new DeviceToken(deviceName, token));
        }
    }

    private IEnumerable<string> FreeNames(string prefix) =>
        Enumerable
            .Range(1, int.MaxValue)
            .Select(number => $"{prefix}-{number}")
            .Where(name => directory.Find(name) is null);
}
