using System.Security.Cryptography.X509Certificates;
using Saito.Pipeline;

namespace Saito.Diagnostics.Doctor;

/// <summary>Judges the admin's certificate as a device or a browser would.</summary>
public static class CertificateFindings
{
    public const string Subject = "Certificate";
    private const string ServerAuthenticationOid = "1.3.6.1.5.5.7.3.1";
    private const string Renew = "Get a new one for --certificate, and restart Saito.";
    private static readonly TimeSpan RenewalTime = TimeSpan.FromDays(30);

    public static Finding OfGiven(X509Certificate2 certificate, X509Certificate2Collection? issuers, DateTimeOffset now)
    {
        var finding = FaultOf(certificate, now) ?? WarningOf(certificate, issuers, now);
        if (finding is not null)
        {
            return finding;
        }

        var names = string.Join(", ", NamesOf(certificate));
        var end = certificate.NotAfter.ToUniversalTime();
        return Finding.Sound(Subject, $"It is trusted for {names} until {Readable.Time(end)}.");
    }

    private static Finding? FaultOf(X509Certificate2 certificate, DateTimeOffset now)
    {
        if (!certificate.HasPrivateKey)
        {
            return Finding.Fault(Subject, "It has no private key.", "Export it again with its key.");
        }

        var end = certificate.NotAfter.ToUniversalTime();
        if (end < now)
        {
            return Finding.Fault(Subject, $"It expired at {Readable.Time(end)}, so devices refuse to connect.", Renew);
        }

        var start = certificate.NotBefore.ToUniversalTime();
        if (start > now)
        {
            return Finding.Fault(
                Subject,
                $"It is not valid until {Readable.Time(start)}.",
                "Check this machine's clock, or use the last certificate until then."
            );
        }

        var usages = certificate.Extensions.OfType<X509EnhancedKeyUsageExtension>();
        if (usages.Any(usage => usage.EnhancedKeyUsages[ServerAuthenticationOid] is null))
        {
            return Finding.Fault(
                Subject,
                "It is not for servers.",
                "Get one whose extended key usage has server authentication."
            );
        }

        return null;
    }

    private static Finding? WarningOf(
        X509Certificate2 certificate,
        X509Certificate2Collection? issuers,
        DateTimeOffset now
    )
    {
        var end = certificate.NotAfter.ToUniversalTime();
        if (end < now + RenewalTime)
        {
            return Finding.Warning(Subject, $"It expires at {Readable.Time(end)}.", Renew);
        }

        if (NamesOf(certificate).Count == 0)
        {
            return Finding.Warning(
                Subject,
                "It has no subject alternative names, and browsers go by nothing else.",
                "Get one that lists the names and addresses by which devices reach this machine."
            );
        }

        if (!IsTrusted(certificate, issuers, now))
        {
            return Finding.Warning(
                Subject,
                $"This machine does not trust its issuer, {certificate.Issuer}.",
                "Put any intermediate certificates in the same file. "
                    + "If the authority is the school's own, install it on each device and browser."
            );
        }

        return null;
    }

    private static List<string> NamesOf(X509Certificate2 certificate)
    {
        var names = new List<string>();
        foreach (var extension in certificate.Extensions.OfType<X509SubjectAlternativeNameExtension>())
        {
            names.AddRange(extension.EnumerateDnsNames());
            names.AddRange(extension.EnumerateIPAddresses().Select(address => address.ToString()));
        }

        return names;
    }

    private static bool IsTrusted(X509Certificate2 certificate, X509Certificate2Collection? issuers, DateTimeOffset now)
    {
        // Missing certificates are not downloaded, because small devices do not download them either.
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
