using Microsoft.AspNetCore.Mvc;
using Saito.Classroom.Mail;
using Saito.Storage.School;

namespace Saito.Server.Dashboard.Pages.Admin;

internal sealed class OutboxModel(Outbox outbox) : SaitoPage
{
    public bool CanSend => outbox.CanSend;

    public List<EmailMessage> Letters { get; private set; } = [];

    public Task<IActionResult> OnPostAsync(long letter) =>
        ChangeAsync(() => outbox.SendAgain(letter), "Sent a letter again");

    protected override async Task LoadAsync()
    {
        Letters = await QueryAsync(() => outbox.Newest(200));
        Audit.Look(Viewer, "Viewed the outbox", Letters.Select(letter => letter.PersonId));
    }
}
