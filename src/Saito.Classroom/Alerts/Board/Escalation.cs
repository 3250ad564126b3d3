using System.Collections.Concurrent;
using System.Net.Http.Json;
using Saito.Classroom.Alerts.Rules;
using Saito.Classroom.Mail;
using Saito.Storage;
using Saito.Storage.School;

namespace Saito.Classroom.Alerts.Board;

/// <summary>
/// Tells someone else of an urgent alert that nobody answers. That needs neither the database nor the disk.
/// Its calls block, and throw if they are to be tried again.
/// </summary>
public sealed class Escalation(
    AlertBoard board,
    School school,
    SchoolClock clock,
    EscalationOptions options,
    MailOptions? mail = null
) : IDisposable
{
    private const int MostCallsAtOnce = 32;

    private readonly ConcurrentDictionary<string, (long Time, string Problem)> _failures = [];
    private readonly HttpClient _http = new(
        new SocketsHttpHandler { AllowAutoRedirect = false, MaxConnectionsPerServer = MostCallsAtOnce }
    )
    {
        Timeout = TimeSpan.FromSeconds(10),
    };

    public void Mail(CancellationToken stop = default)
    {
        if (options.Addresses().Length == 0)
        {
            return;
        }

        Attempt("e-mail", alert => !alert.IsMailed, due => MailEach(due, stop));
    }

    public void Post(CancellationToken stop)
    {
        if (options.Webhook is null)
        {
            return;
        }

        // The calls run side by side, so that one which hangs or is refused holds up no other student's.
        Attempt(
            "webhook",
            alert => !alert.IsPosted,
            due => Task.WhenAll(due.Select(alert => PostAsync(alert, stop))).GetAwaiter().GetResult()
        );
    }

    public void Dispose() => _http.Dispose();

    /// <summary>Each way of escalating whose last attempt failed, if that was in the last day.</summary>
    internal IEnumerable<string> Failures() =>
        _failures
            .Where(failure => clock.Now - failure.Value.Time < UnixTime.Day)
            .Select(failure =>
                $"The last attempt to escalate by {failure.Key}, at {clock.Time(failure.Value.Time)}, failed. "
                + failure.Value.Problem
            );

    /// <summary>Only a success clears a failure. An answer to the alert does not mend the way it was to go.</summary>
    private void Attempt(string way, Func<BoardAlert, bool> isUnsent, Action<List<BoardAlert>> send)
    {
        var due = board.Shown.Where(alert => IsOverdue(alert) && isUnsent(alert)).ToList();
        if (due.Count == 0)
        {
            return;
        }

        try
        {
            send(due);
            _failures.TryRemove(way, out _);
        }
        catch (Exception error)
        {
            _failures[way] = (clock.Now, error.Message);
            throw;
        }
    }

    private void MailEach(List<BoardAlert> due, CancellationToken stop)
    {
        var hasMailServer = !string.IsNullOrEmpty(mail?.Host);
        var isOutboxFailing = false;
        foreach (var alert in due)
        {
            var emails = EmailsOf(alert);

            // When Saito cannot watch, the outbox might take an e-mail and then be unable to send it.
            var isDirect = hasMailServer && (isOutboxFailing || alert.Kind == AlertKind.CannotWatch);
            try
            {
                if (!isDirect)
                {
                    school.Store.Outbox.Add(emails);
                }
            }
            catch (StoreException) when (hasMailServer)
            {
                isOutboxFailing = true;
                isDirect = true;
            }

            if (isDirect)
            {
                DirectMail.Send(emails, mail!, stop);
            }

            board.Update(alert.Id, newest => newest with { IsMailed = true });
        }
    }

    private async Task PostAsync(BoardAlert alert, CancellationToken stop)
    {
        var body = new
        {
            id = $"{alert.Id}",
            text = Text(alert),
            device = alert.Device,
            start = UnixTime.ToDateTime(alert.FromTime),
        };
        using var request = new HttpRequestMessage(HttpMethod.Post, options.Webhook);
        request.Content = JsonContent.Create(body);

        // A buffered body has a Content-Length, without which some receivers refuse it.
        await request.Content.LoadIntoBufferAsync(stop);
        using var response = await _http.SendAsync(request, HttpCompletionOption.ResponseHeadersRead, stop);
        response.EnsureSuccessStatusCode();
        board.Update(alert.Id, newest => newest with { IsPosted = true });
    }

    private bool IsOverdue(BoardAlert alert)
    {
        // Staff can answer a missed episode only from when it was found.
        var shownSince = alert.IsMissed ? alert.ConfirmedAt : alert.FromTime;
        var hasWaited = clock.Now - shownSince >= options.AfterSeconds * UnixTime.Second;
        return hasWaited && alert.NeedsAnswer && board.Holds(alert);
    }

    private List<EmailMessage> EmailsOf(BoardAlert alert) =>
        [
            .. options
                .Addresses()
                .Select(address => new EmailMessage
                {
                    Id = SchoolRow.IdOf($"escalation {alert.Id} {address}"),
                    PersonId = alert.StudentId,
                    CreatedAt = clock.Now,
                    Recipient = address,
                    Subject = $"Urgent and unanswered: {AlertText.Who(alert, school.State)}",
                    Body = Text(alert),
                }),
        ];

    private string Text(BoardAlert alert)
    {
        var classes = school.State.ClassesOf(alert.StudentId).Select(schoolClass => schoolClass.Name);
        var who = string.Join(", ", classes.Prepend(AlertText.Who(alert, school.State)));
        return $"{who}: {AlertText.Title(alert)} since {clock.Time(alert.Since)}. {alert.Why} Nobody has answered it.";
    }
}
