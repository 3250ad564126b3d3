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

    private IEnumerable<AlertRow> Overdue =>
        board.Shown.Where(row =>
            board.Holds(row)
            && AlertBoard.Calls(row)
            && clock.Now - row.FromTime >= options.AfterSeconds * UnixTime.Second
        );

    public void Mail()
    {
        foreach (var row in Overdue.Where(row => !row.IsMailed && options.To.Length > 0))
        {
            school.Tables.Write(
                new Changes().Add(
                    options
                        .Addresses()
                        .Select(address => new EmailMessage
                        {
                            Id = SchoolRow.IdOf($"escalation {row.Id} {address}"),
                            PersonId = row.StudentId,
                            CreatedAt = clock.Now,
                            Recipient = address,
                            Subject = $"Urgent and unanswered: {AlertText.Who(row, school.State)}",
                            Body = Text(row),
                        })
                )
            );
            board.Update(row.Id, saved => saved with { IsMailed = true });
        }
    }

    /// <summary>Needs no database, so it works when the mail's outbox does not.</summary>
    public void Post(CancellationToken stop)
    {
        foreach (var row in Overdue.Where(row => !row.IsPosted && options.Webhook is not null))
        {
            using var request = new HttpRequestMessage(HttpMethod.Post, options.Webhook)
            {
                Content = JsonContent.Create(
                    new
                    {
                        id = $"{row.Id}",
                        text = Text(row),
                        device = row.Device,
                        start = UnixTime.ToDateTime(row.FromTime),
                    }
                ),
            };
            request.Content.LoadIntoBufferAsync(stop).GetAwaiter().GetResult();
            _http.Send(request, HttpCompletionOption.ResponseHeadersRead, stop).EnsureSuccessStatusCode().Dispose();
            board.Update(row.Id, saved => saved with { IsPosted = true });
        }
    }

    public void Dispose() => _http.Dispose();

    private string Text(AlertRow row) =>
        $"{AlertText.Who(row, school.State)}{string.Concat(school.State.ClassesOf(row.StudentId).Select(one => $", {one.Name}"))}: "
        + $"{AlertText.Title(row.Kind)} since {clock.Time(row.Since)}. {row.Why} Nobody has answered it.";
}
