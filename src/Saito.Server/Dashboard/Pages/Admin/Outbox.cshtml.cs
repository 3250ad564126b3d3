using Microsoft.AspNetCore.Mvc;
using Saito.Classroom.Mail;
using Saito.Storage.School;

namespace Saito.Server.Dashboard.Pages.Admin;

internal sealed class OutboxModel(Outbox outbox) : SaitoPage
{
    public bool CanSend => outbox.CanSend;

    public List<EmailMessage> Emails { get; private set; } = [];

    public static string Describe(MailState state) =>
        state switch
        {
            MailState.Sent => "✓ Sent",
            MailState.Waiting => "Waiting",
            MailState.Failed => "✕ Not sent",
            _ => "▲ It may or may not have gone",
        };

    public Task<IActionResult> OnPostAsync(long email) =>
        ChangeAsync(() => outbox.SendAgain(email), "Sent an e-mail again");

    protected override async Task LoadAsync()
    {
        Emails = await QueryAsync(() => outbox.Newest(200));
        Audit.Look(Viewer, "Viewed the outbox", Emails.Select(email => email.PersonId));
    }
}
