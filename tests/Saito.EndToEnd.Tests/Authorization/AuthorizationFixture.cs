using System.Net;
using System.Text;
using System.Text.RegularExpressions;
using Saito.EndToEnd.Tests.Support;

namespace Saito.EndToEnd.Tests.Authorization;

/// <param name="Body">Of a live stream, its first event.</param>
public sealed record Answer(
    Endpoint Endpoint,
    HttpStatusCode Status,
    string? Type,
    string Body,
    Dictionary<string, string> Headers
)
{
    public bool IsStream => Type == "text/event-stream";

    public override string ToString() => $"{Endpoint}: {(int)Status}";
}

/// <summary>Cranes is in a lesson, and its student has an urgent alert. Every door is tried on that class, student, band, lesson and alert.</summary>
public abstract class AuthorizationFixture : TwoClasses
{
    protected const string HeartRate = "231.625";

    private readonly Dictionary<string, object> _values = [];
    private Dictionary<string, string> _form = [];

    protected Account Band { get; private set; } = null!;

    public override async ValueTask InitializeAsync()
    {
        await base.InitializeAsync();
        var (room, student) = Classes[0];
        Band = await Saito.Api.AddDeviceAsync("band");
        Secrets.AddRange(Band.Token, Saito.Api.Http.DefaultRequestHeaders.Authorization!.Parameter!);
        await Teacher.SubmitAsync($"/classes/{room}?handler=Start");
        await Teacher.SubmitAsync("/devices/band", ("classId", room), ("studentId", student));

        // The readings run ahead of the clock, so that they are the student's and last long enough to raise an alert.
        using var band = RawMqttClient.Connect(Saito.Api.MqttPort, Band);
        var (start, alert) = (DateTimeOffset.UtcNow.ToUnixTimeMilliseconds(), Match.Empty);
        await Wait.UntilAsync(async () =>
        {
            band.Publish(
                "saito/band",
                $$"""{"ts":{{start}},"hz":1,"hr":[{{string.Join(',', Enumerable.Repeat(HeartRate, 20))}}]}"""
            );
            start += 20_000;
            using var alerts = new StreamReader(await Teacher.Http.GetStreamAsync("/api/alerts/live"));
            alert = Regex.Match(
                (await alerts.ReadLineAsync())!,
                $"\"id\":\"(-?[0-9]+)\",\"studentId\":{student},\"severity\":\"Urgent\""
            );
            await Task.Delay(alert.Success ? 0 : 1000);
            return alert.Success;
        });

        (_values["classes"], _values["students"], _values["roster"], _values["devices"], _values["alerts"]) = (
            room,
            student,
            student,
            Band.Name,
            alert.Groups[1].Value
        );
        _values["lessons"] = await FindAsync($"/classes/{room}/lessons", "/lessons/([0-9]+)");
        _values["openapi"] = "v1";
        _form = new()
        {
            ["classId"] = $"{room}",
            ["studentId"] = $"{student}",
            ["arrive"] = $"{student}",
            ["span"] = await FindAsync($"/students/{student}/devices", "name=\"span\" value=\"([0-9]+)"),
        };

        async Task<string> FindAsync(string page, string pattern) =>
            Assert.Single(Regex.Matches(await Teacher.Http.GetStringAsync(page), pattern)).Groups[1].Value;
    }

    protected static async Task<string> FormTokenAsync(HttpClient http, string page) =>
        Regex
            .Match(await http.GetStringAsync(page), "name=\"__RequestVerificationToken\"[^>]* value=\"([^\"]+)\"")
            .Groups[1]
            .Value;

    protected HttpClient Bearer(string? token)
    {
        var http = Keep(new Staff(Saito.Api.Http.BaseAddress!)).Http;
        http.DefaultRequestHeaders.Authorization = token is null ? null : new("Bearer", token);
        return http;
    }

    protected async Task<string> IssueAsync(Staff admin, string scope)
    {
        Secrets.Add(
            Staff.SecretOf(await admin.SubmitAsync("/admin/accounts?handler=Issue", ("name", scope), ("scope", scope)))
        );
        return Secrets[^1];
    }

    protected string PathOf(Endpoint door) => door.Path(segment => _values.GetValueOrDefault(segment, 1));

    /// <param name="formToken">The visitor's own antiforgery token, so that a refusal is not merely for the lack of one.</param>
    protected async Task<List<Answer>> KnockAsync(
        HttpClient visitor,
        IEnumerable<Endpoint> doors,
        string? formToken = null,
        string accept = "*/*"
    )
    {
        var answers = new List<Answer>();
        foreach (var door in doors)
        {
            using var request = new HttpRequestMessage(new HttpMethod(door.Method), PathOf(door))
            {
                Headers = { { "Accept", accept }, { "RequestVerificationToken", formToken } },
            };
            request.Content =
                door.Method == "GET" ? null
                : door.Accepts is null ? new FormUrlEncodedContent(_form)
                : new StringContent("{}", Encoding.UTF8, door.Accepts);
            using var response = await visitor.SendAsync(request, HttpCompletionOption.ResponseHeadersRead);
            using var body = new StreamReader(await response.Content.ReadAsStreamAsync());
            var answer = new Answer(
                door,
                response.StatusCode,
                response.Content.Headers.ContentType?.MediaType,
                "",
                response.Headers.ToDictionary(header => header.Key, header => string.Join(", ", header.Value))
            );
            answers.Add(
                answer with
                {
                    Body = (answer.IsStream ? await body.ReadLineAsync() : await body.ReadToEndAsync())!,
                }
            );
        }

        return answers;
    }
}
