using System.Collections.Concurrent;
using System.Text.Json;
using System.Text.Json.Nodes;
using Microsoft.AspNetCore.Builder;
using Microsoft.AspNetCore.Hosting;
using Microsoft.AspNetCore.Http;
using Microsoft.Data.Sqlite;
using Microsoft.Extensions.DependencyInjection;
using Saito.EndToEnd.Tests.Support;
using Saito.Storage;

namespace Saito.EndToEnd.Tests.Faults;

/// <summary>The data disk fills up during a lesson, and later has room. That is played once for all claims.</summary>
public sealed class CannotWatchTests
{
    private const int Waits = 0;
    private const int Races = 1;
    private const int KeepsReadings = 2;
    private const int SendsOldBacklog = 3;

    private static readonly Lazy<Task<Seen>> Outage = new(PlayAsync);

    [Fact]
    public async Task ItIsAnUrgentAlert()
    {
        var alert = Assert.Single((await Outage.Value).During, IsCannotWatch);

        Assert.Equal("Urgent", (string?)alert["severity"]);
    }

    [Fact]
    public async Task TheAlertEndsByItself() => Assert.DoesNotContain((await Outage.Value).After, IsCannotWatch);

    [Fact]
    public async Task ItEscalatesByMailAndWebhook()
    {
        var seen = await Outage.Value;

        Assert.Single(seen.Mail, "nurse@example.org: Urgent and unanswered: Saito");
        Assert.Single(seen.Posts, text => text.StartsWith("Saito: Cannot watch", StringComparison.Ordinal));
    }

    [Fact]
    public async Task TheBannerSaysSo() =>
        Assert.StartsWith(
            "Saito cannot take the readings of 16",
            (await Outage.Value).Notice,
            StringComparison.Ordinal
        );

    [Fact]
    public async Task NoChildShowsSignalLost() =>
        Assert.DoesNotContain((await Outage.Value).During, alert => (string?)alert["kind"] == "signal_lost");

    [Fact]
    public async Task NothingIsAcknowledged() => Assert.Equal(0, (await Outage.Value).AcknowledgedDuring);

    [Fact]
    public async Task WhatStillArrivesRaisesItsAlert() =>
        Assert.Single((await Outage.Value).During, alert => AlertScreen.IsUrgentFor(alert, Races));

    [Fact]
    public async Task AnEpisodeInTheGapIsShownAsMissedAndAnOlderBacklogIsNot()
    {
        var missed = Assert.Single((await Outage.Value).After, alert => (bool)alert["isMissed"]!);

        Assert.True(AlertScreen.IsUrgentFor(missed, KeepsReadings));
    }

    private static bool IsCannotWatch(JsonNode alert) => (string?)alert["kind"] == "cannot_watch";

    private static async Task<Seen> PlayAsync()
    {
        using var site = new TestInstallation();
        var bands = site.CreateClass();
        HandOutBandsAnHourEarlier(site);
        var disk = site.Mount();
        using var stopMail = new CancellationTokenSource();
        var mailbox = new Mailbox();
        mailbox.Start(stopMail.Token);
        var posts = new ConcurrentQueue<string>();
        await using var webhook = await StartWebhookAsync(posts);
        var settings = new
        {
            Smtp = new
            {
                Host = "127.0.0.1",
                mailbox.Port,
                Security = "None",
                From = "saito@example.org",
            },
            Escalation = new
            {
                AfterSeconds = 1,
                To = "nurse@example.org",
                Webhook = webhook.Urls.First(),
            },
        };
        var settingsFile = site.Backend.Folder["settings.json"];
        File.WriteAllText(settingsFile, JsonSerializer.Serialize(settings));
        using var saito = await site.StartAsync("--config", settingsFile);
        var port = saito.Api.MqttPort;
        using var waiting = new Pulse(port, bands[Waits], 80, qos: 1);
        await Wait.UntilAsync(() => waiting.Acknowledged > 4);

        // A large message uses up the room that the journal's file already has.
        disk.SizeBytes = 0;
        using var mat = RawMqttClient.Connect(port, site.Ledger.Devices[0]);
        var large = $$"""{"hz":1000,"load":[{{string.Join(',', Enumerable.Range(0, 30_000))}}]}""";
        mat.Send(RawMqttClient.Message($"saito/{site.Ledger.Devices[0].Name}", large, qos: 0));
        await saito.HealthAsync(isHealthy: false);
        using var screen = await AlertScreen.OpenAsync(saito.Api);
        using var racing = new Pulse(port, bands[Races], 205, qos: 0);
        var acknowledged = waiting.Acknowledged;

        // Long enough for the silent band to count as lost.
        await Task.Delay(TimeSpan.FromSeconds(13));
        await Wait.UntilAsync(() => screen.ShowsUrgent(Races) && mailbox.Taken.Count >= 2 && posts.Count >= 2);
        var seen = new Seen(screen.Alerts, screen.Notice, waiting.Acknowledged - acknowledged, [], [], []);

        disk.SizeBytes = 8L << 30;
        await Wait.UntilAsync(() => waiting.Acknowledged > acknowledged);
        SendEpisode(port, bands[SendsOldBacklog], secondsAgo: 200);
        SendEpisode(port, bands[KeepsReadings], secondsAgo: 0);
        await Wait.UntilAsync(() => screen.ShowsUrgent(KeepsReadings) && !screen.Shows("cannot_watch"));
        await stopMail.CancelAsync();
        return seen with { After = screen.Alerts, Mail = [.. mailbox.Taken], Posts = [.. posts] };
    }

    /// <summary>A racing heart and then 36 s of calm, which ends an episode, in one message.</summary>
    private static void SendEpisode(int port, Account band, int secondsAgo)
    {
        var rates = Enumerable.Repeat(205, 30).Concat(Enumerable.Repeat(80, 36)).Select((rate, i) => rate + (i % 3));
        var start = TimeProvider.System.UnixNow() - ((secondsAgo + 66) * UnixTime.Second);
        using var client = RawMqttClient.Connect(port, band);
        client.Publish($"saito/{band.Name}", $$"""{"ts":{{start}},"hz":1,"hr":[{{string.Join(',', rates)}}]}""");
    }

    private static void HandOutBandsAnHourEarlier(TestInstallation site)
    {
        using var connection = new SqliteConnection($"Data Source={Path.Combine(site.Data, "saito.db")};Pooling=False");
        connection.Open();
        using var update = new SqliteCommand("UPDATE Assignments SET FromTime = FromTime - 3600000000", connection);
        update.ExecuteNonQuery();
    }

    private static async Task<WebApplication> StartWebhookAsync(ConcurrentQueue<string> posts)
    {
        var builder = WebApplication.CreateEmptyBuilder(new());
        builder.WebHost.UseKestrelCore().UseUrls("http://127.0.0.1:0");
        builder.Services.AddRouting();
        var webhook = builder.Build();
        webhook.MapPost("/", async (HttpRequest request) =>
            posts.Enqueue((string)(await JsonNode.ParseAsync(request.Body))!["text"]!)
        );
        await webhook.StartAsync();
        return webhook;
    }

    private sealed record Seen(
        List<JsonNode> During,
        string Notice,
        int AcknowledgedDuring,
        List<JsonNode> After,
        string[] Mail,
        string[] Posts
    );
}
