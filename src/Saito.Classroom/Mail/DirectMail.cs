using MailKit.Net.Smtp;
using MimeKit;
using Saito.Storage.School;

namespace Saito.Classroom.Mail;

/// <summary>Sends e-mails without the outbox, for when the database or its disk is the trouble. It blocks.</summary>
internal static class DirectMail
{
    /// <summary>Throws if the mail server cannot be used, or takes none of them.</summary>
    public static void Send(IReadOnlyList<EmailMessage> emails, MailOptions options, CancellationToken stop)
    {
        using var smtp = SmtpConnection.Open(options, stop);
        var refusals = 0;
        foreach (var email in emails)
        {
            using var message = Compose(email, options);
            try
            {
                smtp.Send(message, stop);
            }
            catch (SmtpCommandException) when (++refusals < emails.Count)
            {
                // One wrong address must not have the others get the same e-mail again and again.
            }
        }
    }

    public static MimeMessage Compose(EmailMessage email, MailOptions options)
    {
        var message = new MimeMessage
        {
            Subject = email.Subject,
            Body = new TextPart("plain") { Text = email.Body },
        };
        message.From.Add(MailboxAddress.Parse(options.From!));
        message.To.Add(MailboxAddress.Parse(email.Recipient));
        message.Headers.Add(HeaderId.AutoSubmitted, "auto-generated");
        return message;
    }
}
