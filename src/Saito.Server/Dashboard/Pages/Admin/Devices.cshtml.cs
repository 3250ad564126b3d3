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

    /// <summary>By the name that the admin reached the server under.</summary>
    public string Broker =>
        new UriBuilder(ServerAddress.Load(settings.Data).Mqtt) { Host = Request.Host.Host }.Uri.GetLeftPart(
            UriPartial.Authority
        );

    /// <summary>One device gets the name as it is. Several get the next free numbers after it.</summary>
    public async Task OnPostAddAsync(string? name, int count, bool gateway) =>
        await ChangeAsync(
            () =>
            {
                SchoolException.Unless(count is >= 1 and <= MostAtOnce, $"Add from 1 to {MostAtOnce} devices at once.");
                var start = SchoolException.Required(name, "the name");
                var names =
                    count == 1
                        ? [start]
                        : Enumerable
                            .Range(1, int.MaxValue)
                            .Select(number => $"{start}-{number}")
                            .Where(free => directory.Find(free) is null)
                            .Take(count);
                foreach (var one in names)
                {
                    SchoolException.Unless(directory.ProblemOfNew(one) is null, directory.ProblemOfNew(one) ?? "");
                    Issued.Add(
                        new DeviceToken(
                            one,
                            accounts.Create(one, gateway)
                                ?? throw new SchoolException($"There is already a device {one}.")
                        )
                    );
                }
            },
            $"Added {count} devices named {name}"
        );

    public async Task<IActionResult> OnPostTokenAsync(string? renew, string? revoke)
    {
        var (name, token) = (renew ?? revoke ?? "", renew is null ? null : Tokens.New());
        var done = await ChangeAsync(
            () => SchoolException.Unless(accounts.TrySetToken(name, token), $"There is no device {name}."),
            $"Ended the password of {name}"
        );
        Issued.AddRange(token is null ? [] : [new DeviceToken(name, token)]);
        return token is null ? done : Page();
    }
}
