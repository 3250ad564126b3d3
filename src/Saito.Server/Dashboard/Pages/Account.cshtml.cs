using Microsoft.AspNetCore.Authentication;
using Microsoft.AspNetCore.Authorization;
using Microsoft.AspNetCore.Mvc;
using Saito.Server.Access;

namespace Saito.Server.Dashboard.Pages;

[Authorize(Policies.Staff)]
internal sealed class AccountModel(Accounts accounts) : SaitoPage
{
    public async Task<IActionResult> OnPostSignOutAsync()
    {
        await HttpContext.SignOutAsync();
        return LocalRedirect("/signin");
    }

    public Task<IActionResult> OnPostPasswordAsync(string? old, string? password) =>
        ChangeAsync(
            (_, changes) =>
                changes.Save(Accounts.WithPassword(accounts.SignIn(HttpContext, Viewer.Name, old), password)),
            "Changed their password",
            then: "/signin"
        );
}
