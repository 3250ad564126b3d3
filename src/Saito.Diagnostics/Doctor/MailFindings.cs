using MailKit.Security;
using Saito.Classroom.Alerts.Board;
using Saito.Classroom.Mail;

namespace Saito.Diagnostics.Doctor;

/// <summary>Judges whether letters would reach families and staff.</summary>
public static class MailFindings
{
    private const string Subject = "Mail";

    /// <param name="mail">The settings.</param>
    /// <param name="escalation">Who is to hear of unanswered alerts.</param>
    /// <param name="problem">What went wrong on connecting and signing in, if anything.</param>
    public static Finding Of(MailOptions mail, EscalationOptions escalation, string? problem) =>
        string.IsNullOrEmpty(mail.Host)
            ? escalation.Addresses().Length > 0
                ? Finding.Fault(
                    Subject,
                    "Unanswered alerts are to be mailed, and there is no mail server.",
                    "Set Smtp:Host and Smtp:From."
                )
                : Finding.Warning(
                    Subject,
                    "There is no mail server, so letters to families stay in the outbox.",
                    "Set Smtp:Host and Smtp:From."
                )
            : problem is not null
                ? Finding.Fault(
                    Subject,
                    $"Cannot use {mail.Host}:{mail.Port}. {problem}",
                    "Check Smtp:Host, Smtp:Port, Smtp:Security, Smtp:User and Smtp:Password."
                )
                : mail.Security
                    is SecureSocketOptions.None
                        or SecureSocketOptions.Auto
                        or SecureSocketOptions.StartTlsWhenAvailable
                    ? Finding.Warning(
                        Subject,
                        $"{mail.Host}:{mail.Port} answers, but letters about children may travel there as plain text.",
                        "Leave out Smtp:Security, unless the server is on this machine."
                    )
                    : Finding.Sound(
                        Subject,
                        $"{mail.Host}:{mail.Port} answers over TLS{(mail.User is null ? "" : " and takes the password")}. No letter was sent."
                    );
}
