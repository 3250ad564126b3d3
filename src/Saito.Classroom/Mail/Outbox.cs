using System.Net.Sockets;
using MailKit;
using MailKit.Net.Smtp;
using MailKit.Security;
using MimeKit;
using Saito.Storage;
using Saito.Storage.School;

namespace Saito.Classroom.Mail;

/// <summary>
/// Sends the letters that wait. SMTP cannot tell a lost answer from a lost letter, so a letter is marked before it is
/// handed over, and one whose fate is unknown is left to an admin rather than sent twice. Its calls block.
/// </summary>
public sealed class Outbox(School school, SchoolClock clock, MailOptions options)
{
    // News of an arrival is worse than none once the day is over.
    private const long Lifetime = 12 * 60 * UnixTime.Minute;
    private const long FirstRetry = 15 * UnixTime.Second;
    private const long LongestRetry = 10 * UnixTime.Minute;
    private const int TimeoutMilliseconds = 30_000;

    public bool CanSend => !string.IsNullOrEmpty(options.Host);

    public List<EmailMessage> Newest(int limit) =>
        school.Tables.Newest<EmailMessage>(nameof(EmailMessage.CreatedAt), 0, long.MaxValue, limit);

    public void SendAgain(long id)
    {
        if (school.Tables.Find<EmailMessage>(id) is { State: MailState.Sending or MailState.Failed } letter)
        {
            TryReplace(
                letter,
                letter with
                {
                    State = MailState.Waiting,
                    CreatedAt = clock.Now,
                    DueAt = 0,
                    Problem = null,
                }
            );
        }
    }

    /// <summary>Throws <see cref="IOException"/> if the mail server cannot be used at all.</summary>
    public void Send(CancellationToken stop)
    {
        var waiting = CanSend
            ? school
                .Tables.Where<EmailMessage>(nameof(EmailMessage.State), (int)MailState.Waiting)
                .OrderBy(letter => letter.CreatedAt)
                .ToList()
            : [];
        waiting
            .FindAll(IsStale)
            .ForEach(letter =>
                TryReplace(
                    letter,
                    letter with
                    {
                        State = MailState.Failed,
                        Problem = $"Not sent within 12 hours. {letter.Problem}",
                    }
                )
            );

        // A correction must not overtake the letter that it corrects.
        var due = waiting
            .Where(letter => !IsStale(letter))
            .DistinctBy(letter => (letter.Recipient, letter.PersonId))
            .Where(letter => letter.DueAt <= clock.Now)
            .ToList();
        if (due.Count == 0)
        {
            return;
        }

        using var smtp = new SmtpClient { Timeout = TimeoutMilliseconds };
        try
        {
            Open(smtp, options, stop);
        }
        catch (Exception error) when (IsMailFailure(error))
        {
            due.ForEach(letter => TryReplace(letter, Later(letter, error) with { Tries = letter.Tries + 1 }));
            throw new IOException(
                $"Cannot use the mail server {options.Host}:{options.Port}. Check the Smtp settings. {error.Message}",
                error
            );
        }

        foreach (var letter in due.TakeWhile(_ => smtp.IsConnected && !stop.IsCancellationRequested))
        {
            var claimed = letter with { State = MailState.Sending, Tries = letter.Tries + 1 };
            if (TryReplace(letter, claimed))
            {
                TryReplace(claimed, HandOver(smtp, claimed));
            }
        }
    }

    /// <summary>Connects and signs in, and sends nothing. Returns what went wrong, or null.</summary>
    public static string? ProblemOfServer(MailOptions options, CancellationToken stop)
    {
        using var smtp = new SmtpClient { Timeout = TimeoutMilliseconds };
        try
        {
            Open(smtp, options, stop);
            smtp.Disconnect(quit: true, stop);
            return null;
        }
        catch (Exception error) when (IsMailFailure(error))
        {
            return Short(error);
        }
    }

    private static void Open(SmtpClient smtp, MailOptions options, CancellationToken stop)
    {
        smtp.Connect(
            options.Host!,
            options.Port,
            options.Security ?? (options.Port == 465 ? SecureSocketOptions.SslOnConnect : SecureSocketOptions.StartTls),
            stop
        );
        if (options.User is not null)
        {
            smtp.Authenticate(options.User, options.Password ?? "", stop);
        }
    }

    private EmailMessage HandOver(SmtpClient smtp, EmailMessage letter)
    {
        using var message = new MimeMessage
        {
            Subject = letter.Subject,
            Body = new TextPart("plain") { Text = letter.Body },
        };
        message.From.Add(MailboxAddress.Parse(options.From!));
        message.To.Add(MailboxAddress.Parse(letter.Recipient));
        message.Headers.Add(HeaderId.AutoSubmitted, "auto-generated");
        try
        {
            smtp.Send(message);
            return letter with { State = MailState.Sent, Problem = null };
        }
        catch (SmtpCommandException refusal)
        {
            return (int)refusal.StatusCode < 500
                ? Later(letter, refusal)
                : letter with
                {
                    State = MailState.Failed,
                    Problem = Short(refusal),
                };
        }
        catch (Exception error) when (IsMailFailure(error))
        {
            return letter with { Problem = Short(error) };
        }
    }

    private EmailMessage Later(EmailMessage letter, Exception error) =>
        letter with
        {
            State = MailState.Waiting,
            DueAt = clock.Now + Math.Min(LongestRetry, FirstRetry << Math.Min(letter.Tries, 10)),
            Problem = Short(error),
        };

    private bool IsStale(EmailMessage letter) => clock.Now - letter.CreatedAt > Lifetime;

    /// <summary>False if another server has tried the letter since it was read, or if it has been erased.</summary>
    private bool TryReplace(EmailMessage read, EmailMessage changed) =>
        school.Tables.TrySwap(changed, nameof(EmailMessage.Tries), read.Tries);

    private static string Short(Exception error) => error.Message[..Math.Min(error.Message.Length, 500)];

    private static bool IsMailFailure(Exception error) =>
        error
            is IOException
                or SocketException
                or TimeoutException
                or NotSupportedException
                or CommandException
                or ProtocolException
                or AuthenticationException
                or SslHandshakeException
                or ServiceNotAuthenticatedException;
}
