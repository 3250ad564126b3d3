using MailKit.Security;
using Saito.Classroom.Mail;

namespace Saito.Diagnostics.Doctor;

/// <summary>Judges whether e-mail would reach families and staff.</summary>
public static class MailFindings
{
    private const string Subject = "Mail";

    /// <param name="mail">The settings.</param>
    /// <param name="problem">What went wrong on connecting and signing in, if anything.</param>
    public static Finding Of(MailOptions mail, string? problem)
    {
        if (string.IsNullOrEmpty(mail.Host))
        {
            return Finding.Warning(
                Subject,
                "There is no mail server, so e-mails to families stay in the outbox.",
                MailOptions.HowToSetUp
            );
        }

        var server = $"{mail.Host}:{mail.Port}";
        if (problem is not null)
        {
            return Finding.Fault(
                Subject,
                $"Cannot use {server}. {problem}",
                "Check Smtp:Host, Smtp:Port, Smtp:Security, Smtp:User and Smtp:Password."
            );
        }

        if (AllowsPlainText(mail.Security))
        {
            return Finding.Warning(
                Subject,
                $"{server} answers, but e-mails about children may travel there as plain text.",
                "Leave out Smtp:Security, unless the server is on this machine."
            );
        }

        var signIn = mail.User is null ? "" : " and takes the password";
        return Finding.Sound(Subject, $"{server} answers over TLS{signIn}. No e-mail was sent.");
    }

    /// <summary>Several checks miss a mail server. One setting mends them all, so only the gravest is kept.</summary>
    public static List<Finding> WithoutRepeats(List<Finding> findings)
    {
        var missing = findings.FindAll(finding =>
            (finding.Advice ?? finding.Found).EndsWith(MailOptions.HowToSetUp, StringComparison.Ordinal)
        );
        var gravest = missing.Find(finding => finding.Verdict == Verdict.Fault) ?? missing.FirstOrDefault();
        return findings.FindAll(finding => finding == gravest || !missing.Contains(finding));
    }

    private static bool AllowsPlainText(SecureSocketOptions? security) =>
        security is SecureSocketOptions.None or SecureSocketOptions.Auto or SecureSocketOptions.StartTlsWhenAvailable;
}
