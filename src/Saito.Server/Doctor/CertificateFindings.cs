using System.Net;
using System.Security.Cryptography.X509Certificates;
using Saito.Server.Access;
using Saito.Server.Configuration;
using Saito.Server.Output;

namespace Saito.Server.Doctor;

/// <summary>Judges the certificate that the server would start with, and the ports that do without one.</summary>
internal static class CertificateFindings
{
    private const string Subject = "Certificate";
    private const string Renew = "Get a new one for --certificate, and restart Saito.";
    private static readonly TimeSpan RenewalTime = TimeSpan.FromDays(30);

    public static IEnumerable<Finding> Of(Settings settings, DateTimeOffset now)
    {
        yield return OfSettings(settings, now);
        if (settings.PlainMqttPort is { } port && !IPAddress.IsLoopback(settings.Address()))
        {
            yield return Finding.Warning(
                "Plain MQTT",
                $"Anyone on the network can read the tokens and readings sent to port {port}.",
                "Keep those devices on a network of their own, or leave out --plain-mqtt-port."
            );
        }
    }

    public static Finding OfGiven(X509Certificate2 certificate, X509Certificate2Collection? issuers, DateTimeOffset now)
    {
        var (start, end) = (certificate.NotBefore.ToUniversalTime(), certificate.NotAfter.ToUniversalTime());
        var names = certificate
            .Extensions.OfType<X509SubjectAlternativeNameExtension>()
            .SelectMany(alternative =>
                alternative
                    .EnumerateDnsNames()
                    .Concat(alternative.EnumerateIPAddresses().Select(address => $"{address}"))
            )
            .ToList();
        return !certificate.HasPrivateKey
                ? Finding.Fault(Subject, "It has no private key.", "Export it again with its key.")
            : end < now
                ? Finding.Fault(Subject, $"It expired at {Terminal.Time(end)}, so devices refuse to connect.", Renew)
            : start > now
                ? Finding.Fault(
                    Subject,
                    $"It is not valid until {Terminal.Time(start)}.",
                    "Check this machine's clock, or use the last certificate until then."
                )
            : certificate
                .Extensions.OfType<X509EnhancedKeyUsageExtension>()
                .Any(usage => usage.EnhancedKeyUsages["1.3.6.1.5.5.7.3.1"] is null)
                ? Finding.Fault(
                    Subject,
                    "It is not for servers.",
                    "Get one whose extended key usage has server authentication."
                )
            : end < now + RenewalTime ? Finding.Warning(Subject, $"It expires at {Terminal.Time(end)}.", Renew)
            : names.Count == 0
                ? Finding.Warning(
                    Subject,
                    "It has no subject alternative names, and browsers go by nothing else.",
                    "Get one that lists the names and addresses by which devices reach this machine."
                )
            : !IsTrusted(certificate, issuers, now)
                ? Finding.Warning(
                    Subject,
                    $"This machine does not trust its issuer, {certificate.Issuer}.",
                    "Put any intermediate certificates in the same file. If the authority is the school's own, install it on each device and browser."
                )
            : Finding.Sound(Subject, $"It is trusted for {string.Join(", ", names)} until {Terminal.Time(end)}.");
    }

    private static Finding OfSettings(Settings settings, DateTimeOffset now)
    {
        if (!settings.UsesTls())
        {
            return Finding.Sound(Subject, "None is needed, as only this machine can connect.");
        }

        // Asking for the certificate would make the authority.
        if (settings.Certificate is null && !File.Exists(Path.Combine(settings.Data, "saito-ca.crt")))
        {
            return Finding.NotChecked(
                Subject,
                "Saito makes its own at the first start.",
                "Then copy saito-ca.crt from the data folder to each device."
            );
        }

        try
        {
            var own = ServerCertificate.For(settings);
            return own.AuthorityPath is { } authority
                ? Finding.Sound(Subject, $"Saito issues one at each start, which devices trust by {authority}.")
                : OfGiven(own.Certificate, own.Chain, now);
        }
        catch (UserException error)
        {
            return Finding.Fault(
                Subject,
                error.Message,
                settings.Certificate is null
                    ? "Check --certificate-names. Restore saito-ca.crt and saito-ca.key from a backup if either is lost."
                    : "Mend the setting, or leave it out to have Saito make one."
            );
        }
    }

    private static bool IsTrusted(X509Certificate2 certificate, X509Certificate2Collection? issuers, DateTimeOffset now)
    {
        // Small devices fetch no missing links either.
        using var chain = new X509Chain
        {
            ChainPolicy =
            {
                RevocationMode = X509RevocationMode.NoCheck,
                DisableCertificateDownloads = true,
                VerificationTime = now.LocalDateTime,
            },
        };
        chain.ChainPolicy.ExtraStore.AddRange(issuers ?? []);
        return chain.Build(certificate);
    }
}
