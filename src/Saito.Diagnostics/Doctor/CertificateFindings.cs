using System.Security.Cryptography.X509Certificates;
using Saito.Pipeline;

namespace Saito.Diagnostics.Doctor;

/// <summary>Judges the admin's certificate as a device or a browser would.</summary>
public static class CertificateFindings
{
    public const string Subject = "Certificate";
    private const string Renew = "Get a new one for --certificate, and restart Saito.";
    private static readonly TimeSpan RenewalTime = TimeSpan.FromDays(30);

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
                ? Finding.Fault(Subject, $"It expired at {Readable.Time(end)}, so devices refuse to connect.", Renew)
            : start > now
                ? Finding.Fault(
                    Subject,
                    $"It is not valid until {Readable.Time(start)}.",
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
            : end < now + RenewalTime ? Finding.Warning(Subject, $"It expires at {Readable.Time(end)}.", Renew)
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
            : Finding.Sound(Subject, $"It is trusted for {string.Join(", ", names)} until {Readable.Time(end)}.");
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
