using MailKit.Net.Smtp;
using Saito.Storage;
using Saito.Storage.School;

namespace Saito.Classroom.Mail;

/// <summary>
/// Sends the e-mails that wait. SMTP cannot tell a lost answer from a lost e-mail, so an e-mail is marked before it is
/// handed over, and one whose fate is unknown is left to an admin rather than sent twice. Its calls block.
/// </summary>
public sealed class Outbox(School school, SchoolClock clock, MailOptions options)
{
    // News of an arrival is worse than none once the day is over.
    private const long Lifetime = 12 * 60 * UnixTime.Minute;
    private const long FirstRetry = 15 * UnixTime.Second;
    private const long LongestRetry = 10 * UnixTime.Minute;
    private const int FirstPermanentStatus = 500;

    private readonly OutboxTable _table = school.Store.Outbox;

    public bool CanSend => !string.IsNullOrEmpty(options.Host);

    /// <summary>Connects and signs in, and sends nothing. Returns what went wrong, or null.</summary>
    public static string? ProblemOfServer(MailOptions options, CancellationToken stop)
    {
        try
        {
            using var smtp = SmtpConnection.Open(options, stop);
            smtp.Disconnect(quit: true, stop);
            return null;
        }
        catch (Exception error) when (SmtpConnection.IsFailure(error))
        {
            return SmtpConnection.Describe(error);
        }
    }

    public List<EmailMessage> Newest(int limit) => _table.Newest(limit);

    public void SendAgain(long id)
    {
        if (_table.Find(id) is { State: MailState.Sending or MailState.Failed } email)
        {
            var queued = email with { State = MailState.Waiting, CreatedAt = clock.Now, DueAt = 0, Problem = null };
            _table.TryUpdate(email, queued);
        }
    }

    /// <summary>Throws <see cref="IOException"/> if the mail server cannot be used at all.</summary>
    public void Send(CancellationToken stop)
    {
        if (!CanSend)
        {
            return;
        }

        var waiting = _table.Waiting();
        FailExpired(waiting);

        // Only the oldest to each address about each student, as a correction must not overtake what it corrects.
        var due = waiting
            .Where(email => !IsExpired(email))
            .DistinctBy(email => (email.Recipient, email.PersonId))
            .Where(email => email.DueAt <= clock.Now)
            .ToList();
        if (due.Count == 0)
        {
            return;
        }

        using var smtp = ConnectOrPostpone(due, stop);
        foreach (var email in due)
        {
            if (!smtp.IsConnected || stop.IsCancellationRequested)
            {
                return;
            }

            var claimed = email with { State = MailState.Sending, Tries = email.Tries + 1 };
            if (_table.TryUpdate(email, claimed))
            {
                _table.TryUpdate(claimed, HandOver(smtp, claimed));
            }
        }
    }

    private bool IsExpired(EmailMessage email) => clock.Now - email.CreatedAt > Lifetime;

    private void FailExpired(List<EmailMessage> waiting)
    {
        foreach (var email in waiting.Where(IsExpired))
        {
            var problem = $"Not sent within 12 hours. {email.Problem}";
            _table.TryUpdate(email, email with { State = MailState.Failed, Problem = problem });
        }
    }

    private SmtpClient ConnectOrPostpone(List<EmailMessage> due, CancellationToken stop)
    {
        try
        {
            return SmtpConnection.Open(options, stop);
        }
        catch (Exception error) when (SmtpConnection.IsFailure(error))
        {
            foreach (var email in due)
            {
                _table.TryUpdate(email, Postponed(email, error) with { Tries = email.Tries + 1 });
            }

            throw new IOException(
                $"Cannot use the mail server {options.Host}:{options.Port}. Check the Smtp settings. {error.Message}",
                error
            );
        }
    }

    /// <summary>Returns the e-mail with what became of it.</summary>
    private EmailMessage HandOver(SmtpClient smtp, EmailMessage email)
    {
        using var message = DirectMail.Compose(email, options);
        try
        {
            smtp.Send(message);
            return email with { State = MailState.Sent, Problem = null };
        }
        catch (SmtpCommandException refusal) when ((int)refusal.StatusCode < FirstPermanentStatus)
        {
            return Postponed(email, refusal);
        }
        catch (SmtpCommandException refusal)
        {
            return email with { State = MailState.Failed, Problem = SmtpConnection.Describe(refusal) };
        }
        catch (Exception error) when (SmtpConnection.IsFailure(error))
        {
            // It may have gone, so it stays marked as being sent.
            return email with { Problem = SmtpConnection.Describe(error) };
        }
    }

    /// <summary>The wait doubles with each try.</summary>
    private EmailMessage Postponed(EmailMessage email, Exception error)
    {
        var wait = Math.Min(LongestRetry, FirstRetry << Math.Min(email.Tries, 10));
        return email with
        {
            State = MailState.Waiting,
            DueAt = clock.Now + wait,
            Problem = SmtpConnection.Describe(error),
        };
    }
}
