using System.Text;
using Microsoft.Extensions.Hosting.Systemd;
using Microsoft.Extensions.Hosting.WindowsServices;
using Saito.Classroom;
using Saito.Pipeline;
using Saito.Pipeline.Devices;
using Saito.Server.Configuration;

namespace Saito.Server.Access;

/// <summary>
/// The link that the server prints at its first start. It creates the first admin and then stops working. In the demo,
/// it signs in.
/// </summary>
internal sealed partial class WelcomeLink(
    Settings settings,
    School school,
    IHostApplicationLifetime lifetime,
    ILogger<WelcomeLink> log
)
{
    private readonly string _code = Tokens.New();
    private int _hasAnnounced;

    public long? DemoAccount { get; set; }

    public Uri Url => new(ServerAddress.Load(settings.Data).Http, $"/welcome?code={_code}");

    private static bool IsService =>
        SystemdHelpers.IsSystemdService()
        || WindowsServiceHelpers.IsWindowsService()
        || Environment.GetEnvironmentVariable("SAITO_SERVICE") == "true";

    /// <summary>
    /// Gives the link out once the server listens and the database has answered, whichever comes last.
    /// </summary>
    public void AnnounceWhenReady()
    {
        school.Changed += AnnounceIfNeeded;
        lifetime.ApplicationStarted.Register(AnnounceIfNeeded);
    }

    private void AnnounceIfNeeded()
    {
        var isListening = lifetime.ApplicationStarted.IsCancellationRequested;
        var needsAdmin = school.State is { IsLoaded: true, Accounts.Count: 0 } && DemoAccount is null;
        if (isListening && needsAdmin && Interlocked.Exchange(ref _hasAnnounced, 1) == 0)
        {
            Announce();
        }
    }

    /// <summary>
    /// Others besides the admin can read a service's log, so a service writes the link to a file in the data folder.
    /// </summary>
    private void Announce()
    {
        var link = Url;
        if (IsService)
        {
            var path = Path.Combine(settings.Data, "welcome.txt");
            Disk.Replace(path, Encoding.UTF8.GetBytes($"{link}\n"));
            LogFile(log, path);
        }
        else
        {
            LogLink(log, link);
        }
    }

    public bool Matches(string? code) => Tokens.Matches(Encoding.UTF8.GetBytes(code ?? ""), Tokens.Hash(_code));

    [LoggerMessage(
        LogLevel.Information,
        "There is no account yet. Open this link to make the admin's. It works once: {Link}"
    )]
    private static partial void LogLink(ILogger log, Uri link);

    [LoggerMessage(
        LogLevel.Information,
        "There is no account yet. Open the link in {Path} to make the admin's. It works once."
    )]
    private static partial void LogFile(ILogger log, string path);
}
