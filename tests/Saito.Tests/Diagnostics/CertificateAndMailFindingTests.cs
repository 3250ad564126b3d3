using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;
using MailKit.Security;
using Saito.Classroom.Mail;
using Saito.Diagnostics.Doctor;
using Saito.Server.Access;
using Saito.Server.Commands;
using Saito.Server.Configuration;

namespace Saito.Tests.Diagnostics;

public sealed class CertificateAndMailFindingTests
{
    private static readonly DateTimeOffset Now = DateTimeOffset.UtcNow;

    [Theory]
    [InlineData(-90, -1, "saito.example", "1.3.6.1.5.5.7.3.1", "Fault", "expired")]
    [InlineData(2, 90, "saito.example", "1.3.6.1.5.5.7.3.1", "Fault", "clock")]
    [InlineData(-1, 90, "saito.example", "1.3.6.1.5.5.7.3.2", "Fault", "not for servers")]
    [InlineData(-1, 10, "saito.example", "1.3.6.1.5.5.7.3.1", "Warning", "expires")]
    [InlineData(-1, 90, null, "1.3.6.1.5.5.7.3.1", "Warning", "alternative names")]
    [InlineData(-1, 90, "saito.example", "1.3.6.1.5.5.7.3.1", "Warning", "does not trust")]
    public void AGivenCertificateIsJudgedAsADeviceWouldJudgeIt(
        int fromDay,
        int toDay,
        string? name,
        string usage,
        string verdict,
        string words
    )
    {
        using var folder = new Scratch();
        using var key = ECDsa.Create();
        var request = new CertificateRequest("CN=School", key, HashAlgorithmName.SHA256);
        request.CertificateExtensions.Add(new X509EnhancedKeyUsageExtension([new Oid(usage)], critical: false));
        if (name is not null)
        {
            var names = new SubjectAlternativeNameBuilder();
            names.AddDnsName(name);
            request.CertificateExtensions.Add(names.Build());
        }

        using var certificate = request.CreateSelfSigned(Now.AddDays(fromDay), Now.AddDays(toDay));
        File.WriteAllText(
            folder["server.pem"],
            $"{certificate.ExportCertificatePem()}\n{key.ExportPkcs8PrivateKeyPem()}"
        );

        Assert
            .Single(TlsFindings.Of(new Settings { Data = folder.Path, Certificate = folder["server.pem"] }, Now))
            .Is(verdict, words);
    }

    [Fact]
    public void SaitosOwnAuthorityIsCheckedAndNeverMade()
    {
        using var folder = new Scratch();
        var settings = new Settings
        {
            Data = folder.Path,
            Listen = "0.0.0.0",
            PlainMqttPort = 1884,
        };
        TlsFindings.Of(settings, Now).About("Certificate").Is("NotChecked", "first start");
        TlsFindings.Of(settings, Now).About("Plain MQTT").Is("Warning", "1884");
        Assert.Empty(Directory.GetFiles(folder.Path));

        ServerCertificate.For(settings);
        TlsFindings.Of(settings, Now).About("Certificate").Is("Sound", "saito-ca.crt");

        File.Delete(folder["saito-ca.key"]);
        TlsFindings.Of(settings, Now).About("Certificate").Is("Fault", "Restore");
    }

    [Theory]
    [InlineData(null, null, null, "Warning", "stay in the outbox")]
    [InlineData("mail", null, "Refused.", "Fault", "Refused.")]
    [InlineData("mail", SecureSocketOptions.StartTlsWhenAvailable, null, "Warning", "plain text")]
    [InlineData("mail", null, null, "Sound", "over TLS")]
    public void MailIsSoundOnlyIfAServerAnswersOverTls(
        string? host,
        SecureSocketOptions? security,
        string? problem,
        string verdict,
        string words
    ) => MailFindings.Of(new MailOptions { Host = host, Security = security }, problem).Is(verdict, words);
}
