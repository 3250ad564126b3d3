namespace Saito.Server.Dashboard.Pages.Admin;

internal sealed class RosterModel : SaitoPage
{
    public void OnGet() => Audit.Look(Viewer, "Viewed the roster", State.People.Keys);
}
