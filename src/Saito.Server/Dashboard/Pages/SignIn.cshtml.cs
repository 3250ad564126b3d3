using Microsoft.AspNetCore.Authentication;
using Microsoft.AspNetCore.Authorization;
using Microsoft.AspNetCore.Mvc;
using Saito.Server.Access;

namespace Saito.Server.Dashboard.Pages;

[AllowAnonymous]
internal sealed class SignInModel(Accounts accounts) : SaitoPage
{
    public async Task<IActionResult> OnPostAsync(string? userName, string? password, string? returnUrl)
    {
        var account = await Pipeline.Blocking.Run(() => accounts.SignIn(HttpContext, userName, password));
        await HttpContext.SignInAsync(Principals.Of(account));
        Audit.Record(Principals.Of(account).AsViewer(), "Signed in");
        return LocalRedirect(Url.IsLocalUrl(returnUrl) ? returnUrl : "/");
    }
}
