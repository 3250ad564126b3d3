using System.Net.Security;
using System.Net.Sockets;
using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;
using MQTTnet;
using MQTTnet.Exceptions;
using MQTTnet.Protocol;
using Saito.EndToEnd.Tests.Support;

namespace Saito.EndToEnd.Tests.Mqtt;

/// <summary>Stock clients over TCP, TLS and WebSocket.</summary>
public sealed class TransportTests : IDisposable
{
    private readonly Scratch _folder = new();

    public void Dispose() => _folder.Dispose();

    [Theory]
    [InlineData("mqttv311", false)]
    [InlineData("mqttv5", true)]
    public async Task MosquittoPubWorks(string version, bool tls)
    {
        Assert.SkipWhen(Child.Find("mosquitto_pub") is null, "mosquitto_pub is not installed.");
        using var saito = await SaitoProcess.StartAsync(_folder.Path, "--tls", $"{tls}");
        var token = (await Cli.RunAsync("device", "add", "band-7", "--data", _folder.Path)).Output.Trim();
        string[] trust = tls ? ["--cafile", _folder["saito-ca.crt"], "--tls-alpn", "mqtt"] : [];

        foreach (var qos in new[] { "1", "2" })
        {
            Assert.Equal(
                (0, "", ""),
                await Child.RunAsync(
                    Child.Find("mosquitto_pub")!,
                    [
                        "-h",
                        "127.0.0.1",
                        "-p",
                        $"{saito.Api.MqttPort}",
                        "-V",
                        version,
                        "-u",
                        "band-7",
                        "-P",
                        token,
                        "-q",
                        qos,
                        "-t",
                        "saito/band-7/hr",
                        "-m",
                        qos,
                        .. trust,
                    ]
                )
            );
        }

        Assert.Matches(
            @"^time,device,channel,value\n.*,band-7,hr,1\n.*,band-7,hr,2\n$",
            (await Cli.RunAsync("export", "--data", _folder.Path)).Output
        );
    }

    [Fact]
    public async Task WebSocketsCarrySmallAndLargeMessages()
    {
        using var saito = await SaitoProcess.StartAsync(_folder.Path);

        await PublishAsync(await saito.Api.AddDeviceAsync("band"), options =>
            options.WithWebSocketServer(socket => socket.WithUri($"ws://{saito.Api.Http.BaseAddress!.Authority}/mqtt"))
        );

        Assert.Equal(2, (await saito.Api.ReadingsAsync()).Count);
    }

    [Fact]
    public async Task SaitosOwnAuthorityStillHoldsAfterARestartAndPlainMqttIsAChoice()
    {
        (await SaitoProcess.StartAsync(_folder.Path, "--tls")).Dispose();
        using var authority = X509CertificateLoader.LoadCertificateFromFile(_folder["saito-ca.crt"]);
        using var saito = await SaitoProcess.StartAsync(_folder.Path, "--tls", "--plain-mqtt-port", "0");
        using var api = Trusting(authority);
        var device = await api.AddDeviceAsync("band");

        await PublishAsync(device, options =>
            options
                .WithTcpServer("127.0.0.1", api.MqttPort)
                .WithTlsOptions(tls => tls.WithTrustChain([authority]).WithRevocationMode(X509RevocationMode.NoCheck))
        );
        await PublishAsync(device, options =>
            options
                .WithWebSocketServer(socket => socket.WithUri($"wss://{api.Http.BaseAddress!.Authority}/mqtt"))
                .WithTlsOptions(tls =>
                    tls.WithCertificateValidationHandler(check => check.Certificate.Issuer == authority.Subject)
                )
        );
        await PublishAsync(device, options => options.WithTcpServer("127.0.0.1", api.PlainMqttPort));
        await Assert.ThrowsAnyAsync<MqttCommunicationException>(() =>
            PublishAsync(device, options => options.WithTcpServer("127.0.0.1", api.MqttPort))
        );

        Assert.Equal(6, (await api.ReadingsAsync()).Count);
        Assert.Contains("saito-ca.crt", saito.Child.Output, StringComparison.Ordinal);
    }

    [Fact]
    public async Task SaitosOwnCertificateAlsoHasTheNamesThatItIsGiven()
    {
        using var saito = await SaitoProcess.StartAsync(
            _folder.Path,
            "--tls",
            "--certificate-names",
            "saito.school.example, 192.0.2.7"
        );
        string[] names = ["saito.school.example", "192.0.2.7", "127.0.0.1", "other.school.example"];
        using var authority = X509CertificateLoader.LoadCertificateFromFile(_folder["saito-ca.crt"]);
        using var client = new TcpClient("127.0.0.1", saito.Api.MqttPort);
        await using var tls = new SslStream(client.GetStream());

        await tls.AuthenticateAsClientAsync(
            new SslClientAuthenticationOptions { TargetHost = names[0], CertificateChainPolicy = TrustOnly(authority) }
        );

        Assert.Equal(
            [true, true, true, false],
            names.Select(name => ((X509Certificate2)tls.RemoteCertificate!).MatchesHostname(name))
        );
    }

    [Theory]
    [InlineData("school.pfx")]
    [InlineData("school.pem")]
    public async Task TheAdminsCertificateIsServed(string file)
    {
        using var key = RSA.Create(2048);
        var request = new CertificateRequest("CN=127.0.0.1", key, HashAlgorithmName.SHA256, RSASignaturePadding.Pkcs1);
        var names = new SubjectAlternativeNameBuilder();
        names.AddIpAddress(System.Net.IPAddress.Loopback);
        request.CertificateExtensions.Add(names.Build());
        using var certificate = request.CreateSelfSigned(
            DateTimeOffset.UtcNow.AddDays(-1),
            DateTimeOffset.UtcNow.AddDays(1)
        );
        await File.WriteAllBytesAsync(_folder["school.pfx"], certificate.Export(X509ContentType.Pkcs12));
        await File.WriteAllTextAsync(
            _folder["school.pem"],
            $"{certificate.ExportCertificatePem()}\n{key.ExportPkcs8PrivateKeyPem()}"
        );

        using var saito = await SaitoProcess.StartAsync(_folder.Path, "--certificate", _folder[file]);

        using var api = Trusting(certificate);
        Assert.Equal(0, (await api.StatsAsync()).Received);
    }

    private Api Trusting(X509Certificate2 authority) =>
        new(
            _folder.Path,
            new SocketsHttpHandler { UseProxy = false, SslOptions = { CertificateChainPolicy = TrustOnly(authority) } }
        );

    private static X509ChainPolicy TrustOnly(X509Certificate2 authority) =>
        new()
        {
            TrustMode = X509ChainTrustMode.CustomRootTrust,
            CustomTrustStore = { authority },
            RevocationMode = X509RevocationMode.NoCheck,
        };

    private static async Task PublishAsync(
        Account device,
        Func<MqttClientOptionsBuilder, MqttClientOptionsBuilder> transport
    )
    {
        using var client = new MqttClientFactory().CreateMqttClient();
        await client.ConnectAsync(
            transport(new MqttClientOptionsBuilder()).WithCredentials(device.Name, device.Token).Build()
        );
        await client.PublishStringAsync($"saito/{device.Name}/hr", "81", MqttQualityOfServiceLevel.AtLeastOnce);
        await client.PublishStringAsync(
            $"saito/{device.Name}/hr",
            "82".PadLeft(500_000),
            MqttQualityOfServiceLevel.ExactlyOnce
        );
        await client.DisconnectAsync();
    }
}
