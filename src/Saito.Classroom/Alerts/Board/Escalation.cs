using System.Net.Http.Json;
using Saito.Storage;
using Saito.Storage.School;

namespace Saito.Classroom.Alerts.Board;

/// <summary>The section <c>Escalation</c> of the configuration.</summary>
public sealed record EscalationOptions
{
    public int AfterSeconds { get; init; } = 60;

    /// <summary>Addresses, with commas between them.</summary>
    public string To { get; init; } = "";

    public Uri? Webhook { get; init; }

    public string[] Addresses() =>
        To.Split(',', StringSplitOptions.RemoveEmptyEntries | StringSplitOptions.TrimEntries);
}

/// <summary>Tells someone else of an urgent alert that nobody answers. Its calls block, and throw if they are to be tried again.</summary>
public sealed class Escalation(AlertBoard board, School school, SchoolClock clock, EscalationOptions options)
    : IDisposable
{
    private readonly HttpClient _http = new(new SocketsHttpHandler { AllowAutoRedirect = false })
    {
        Timeout = TimeSpan.FromSeconds(10),
    };

    private IEnumerable<BoardAlert> Overdue =>
        board.Shown.Where(alert =>
            board.Holds(alert)
            && alert.NeedsAnswer
            && clock.Now - alert.FromTime >= options.AfterSeconds * UnixTime.Second
        );

    public void Mail()
    {
        foreach (var alert in Overdue.Where(alert => !alert.IsMailed && options.To.Length > 0))
        {
            var emails = options
                .Addresses()
                .Select(address => new EmailMessage
                {
                    Id = SchoolRow.IdOf($"escalation {alert.Id} {address}"),
                    PersonId = alert.StudentId,
                    CreatedAt = clock.Now,
                    Recipient = address,
                    Subject = $"Urgent and unanswered: {AlertText.Who(alert, school.State)}",
                    Body = Text(alert),
                });
            school.Store.Outbox.Add([.. emails]);
            board.Update(alert.Id, saved => saved with { IsMailed = true });
        }
    }

    /// <summary>Needs no database, so it works when the mail's outbox does not.</summary>
    public void Post(CancellationToken stop)
    {
        foreach (var alert in Overdue.Where(alert => !alert.IsPosted && options.Webhook is not null))
        {
            using var request = new HttpRequestMessage(HttpMethod.Post, options.Webhook)
            {
                Content = JsonContent.Create(
                    new
                    {
                        id = $"{alert.Id}",
                        text = Text(alert),
                        device = alert.Device,
                        start = UnixTime.ToDateTime(alert.FromTime),
                    }
                ),
            };
            request.Content.LoadIntoBufferAsync(stop).GetAwaiter().GetResult();
            _http.Send(request, HttpCompletionOption.ResponseHeadersRead, stop).EnsureSuccessStatusCode().Dispose();
            board.Update(alert.Id, saved => saved with { IsPosted = true });
        }
    }

    public void Dispose() => _http.Dispose();

    private string Text(BoardAlert alert) =>
        $"{AlertText.Who(alert, school.State)}{string.Concat(school.State.ClassesOf(alert.StudentId).Select(one => $", {one.Name}"))}: "
        + $"{AlertText.Title(alert.Kind)} since {clock.Time(alert.Since)}. {alert.Why} Nobody has answered it.";
}
