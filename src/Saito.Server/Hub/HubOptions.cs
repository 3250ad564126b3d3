using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;
using System.Text;
using MQTTnet;
using MQTTnet.Formatter;
using Saito.Pipeline;
using Saito.Pipeline.Devices;
using Saito.Pipeline.Ingest;
using Saito.Pipeline.Payloads;
using Saito.Server.Configuration;

namespace Saito.Server.Hub;

/// <summary>One connection to the outside broker, checked at start-up.</summary>
internal sealed record HubOptions(Uri Address, IntakeUse Use, string[] Topics, MqttClientOptions Client)
{
    public static readonly TimeSpan KeepAlive = TimeSpan.FromSeconds(30);

    private static readonly TimeSpan SessionExpiry = TimeSpan.FromDays(7);

    /// <summary>Whether its messages are stored, and so need acknowledgements and a session that outlasts it. An old message is no use to a watcher.</summary>
    public bool Stores => Use != IntakeUse.Watch;

    /// <summary>None if no hub is set.</summary>
    public static HubOptions[] From(Settings settings)
    {
        if (string.IsNullOrEmpty(settings.Hub))
        {
            return [];
        }

        if (
            !Uri.TryCreate(settings.Hub, UriKind.Absolute, out var address)
            || address is not { Scheme: "mqtt" or "mqtts", UserInfo: "", Host.Length: > 0 }
        )
        {
            throw new UserException(
                "--hub takes mqtts://HOST[:PORT], or mqtt:// for no TLS. Give a name with --hub-user, and a password with the setting HubPassword."
            );
        }

        var filters = HubFilters.From(settings.HubTopics, settings.HubWatch);
        var usesTls = address.Scheme == "mqtts";
        var authorities =
            settings.HubCa is null ? null
            : usesTls ? Authorities(settings.HubCa)
            : throw new UserException("--hub-ca needs a hub with mqtts://.");
        var clientId = settings.HubClientId ?? OwnClientId(settings.Data);
        return
        [
            .. filters.Select(topics =>
            {
                var isWatch = topics.Key == IntakeUse.Watch;
                var client = new MqttClientOptionsBuilder()
                    .WithTcpServer(
                        address.DnsSafeHost,
                        address.Port > 0 ? address.Port
                            : usesTls ? 8883
                            : 1883
                    )
                    .WithTlsOptions(tls =>
                        tls.UseTls(usesTls)
                            .WithTargetHost(address.DnsSafeHost)
                            .WithTrustChain(authorities)
                            .WithRevocationMode(X509RevocationMode.NoCheck)
                    )
                    .WithProtocolVersion(settings.HubMqtt3 ? MqttProtocolVersion.V311 : MqttProtocolVersion.V500)
                    .WithClientId(
                        clientId
                            + (
                                isWatch ? "W"
                                : topics.Key == IntakeUse.Share ? "S"
                                : ""
                            )
                    )
                    .WithCleanSession(isWatch)
                    .WithKeepAlivePeriod(KeepAlive)
                    .WithCredentials(settings.HubUser, settings.HubPassword)
                    .Build();
                client.SessionExpiryInterval = isWatch ? 0 : (uint)SessionExpiry.TotalSeconds;
                return new HubOptions(address, topics.Key, [.. topics], client);
            }),
        ];
    }

    /// <summary>The broker keeps the session under this id, so it lives with the data and outlasts a change of host name.</summary>
    private static string OwnClientId(string dataFolder)
    {
        var path = Path.Combine(dataFolder, "hub.id");
        if (!File.Exists(path))
        {
            Disk.Replace(path, Encoding.UTF8.GetBytes($"saito{Tokens.New()[..16]}"));
        }

        return File.ReadAllText(path).Trim();
    }

    private static X509Certificate2Collection Authorities(string path)
    {
        try
        {
            X509Certificate2Collection authorities = [];
            authorities.ImportFromPemFile(path);
            return authorities.Count > 0
                ? authorities
                : throw new CryptographicException("It holds no PEM certificate.");
        }
        catch (Exception error) when (error is CryptographicException || Disk.IsFailure(error))
        {
            throw new UserException($"Cannot use {path} for --hub-ca. {error.Message}");
        }
    }
}
