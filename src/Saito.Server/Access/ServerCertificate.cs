using System.Net;
using System.Net.NetworkInformation;
using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;
using System.Text;
using Saito.Pipeline;
using Saito.Server.Configuration;

namespace Saito.Server.Access;

/// <summary>
/// The admin's certificate, or one of Saito's making. Devices trust a small authority that lasts, and each
/// start issues a certificate under it, so a new address or an expiry never means visiting every device.
/// </summary>
internal sealed record ServerCertificate(
    X509Certificate2 Certificate,
    X509Certificate2Collection? Chain,
    string? AuthorityPath
)
{
    private const string ServerAuthentication = "1.3.6.1.5.5.7.3.1";

    // The longest that Apple's devices accept.
    private static readonly TimeSpan Validity = TimeSpan.FromDays(820);

    public string Fingerprint => Certificate.GetCertHashString(HashAlgorithmName.SHA256);

    public static ServerCertificate For(Settings settings)
    {
        EnsureHome();
        try
        {
            return settings.Certificate is { } path
                ? Load(path, settings.CertificateKey, settings.CertificatePassword)
                : Issue(settings);
        }
        catch (Exception error) when (error is CryptographicException or ArgumentException || Disk.IsFailure(error))
        {
            throw new UserException(
                "Cannot use the certificate. --certificate takes a .pfx file (its password is the setting CertificatePassword) "
                    + $"or a PEM file (with --certificate-key, if the key is apart). {error.Message}"
            );
        }
    }

    /// <summary>On Linux, .NET builds no chain without the user's own list of refused certificates.</summary>
    private static void EnsureHome()
    {
        try
        {
            if (OperatingSystem.IsLinux())
            {
                new X509Store(StoreName.Disallowed, StoreLocation.CurrentUser, OpenFlags.ReadOnly).Dispose();
            }
        }
        catch (InvalidOperationException)
        {
            throw new UserException("TLS needs a home folder, where .NET looks for certificates. Set HOME.");
        }
    }

    private static ServerCertificate Load(string path, string? keyPath, string? password)
    {
        if (Path.GetExtension(path).ToUpperInvariant() is ".PFX" or ".P12")
        {
            return new(
                X509CertificateLoader.LoadPkcs12FromFile(path, password),
                X509CertificateLoader.LoadPkcs12CollectionFromFile(path, password),
                null
            );
        }

        var chain = new X509Certificate2Collection();
        chain.ImportFromPemFile(path);
        using var certificate = password is null
            ? X509Certificate2.CreateFromPemFile(path, keyPath)
            : X509Certificate2.CreateFromEncryptedPemFile(path, password, keyPath);
        return new(Usable(certificate), chain, null);
    }

    private static ServerCertificate Issue(Settings settings)
    {
        var (authorityPath, keyPath) = (
            Path.Combine(settings.Data, "saito-ca.crt"),
            Path.Combine(settings.Data, "saito-ca.key")
        );
        if (!File.Exists(authorityPath))
        {
            CreateAuthority(authorityPath, keyPath);
        }

        using var authority = X509Certificate2.CreateFromPemFile(authorityPath, keyPath);
        using var key = ECDsa.Create(ECCurve.NamedCurves.nistP256);
        var request = new CertificateRequest("CN=Saito", key, HashAlgorithmName.SHA256);
        request.CertificateExtensions.Add(Names(settings));
        request.CertificateExtensions.Add(
            new X509EnhancedKeyUsageExtension([new Oid(ServerAuthentication)], critical: false)
        );
        request.CertificateExtensions.Add(
            X509AuthorityKeyIdentifierExtension.CreateFromCertificate(
                authority,
                includeKeyIdentifier: true,
                includeIssuerAndSerial: false
            )
        );
        var start = DateTimeOffset.UtcNow.AddDays(-1);
        using var issued = request.Create(authority, start, start + Validity, RandomNumberGenerator.GetBytes(16));
        using var withKey = issued.CopyWithPrivateKey(key);
        return new(Usable(withKey), null, authorityPath);
    }

    private static void CreateAuthority(string path, string keyPath)
    {
        using var key = ECDsa.Create(ECCurve.NamedCurves.nistP256);
        var request = new CertificateRequest(
            $"CN=Saito authority {RandomNumberGenerator.GetHexString(8)}",
            key,
            HashAlgorithmName.SHA256
        );
        request.CertificateExtensions.Add(
            X509BasicConstraintsExtension.CreateForCertificateAuthority(pathLengthConstraint: 0)
        );
        request.CertificateExtensions.Add(new X509KeyUsageExtension(X509KeyUsageFlags.KeyCertSign, critical: true));
        request.CertificateExtensions.Add(new X509SubjectKeyIdentifierExtension(request.PublicKey, critical: false));
        using var authority = request.CreateSelfSigned(
            DateTimeOffset.UtcNow.AddYears(-1),
            DateTimeOffset.UtcNow.AddYears(30)
        );
        Disk.Replace(keyPath, Encoding.ASCII.GetBytes(key.ExportPkcs8PrivateKeyPem()));
        Disk.Replace(path, Encoding.ASCII.GetBytes(authority.ExportCertificatePem()));
    }

    private static X509Extension Names(Settings settings)
    {
        var names = new SubjectAlternativeNameBuilder();
        var host = Dns.GetHostName();
        foreach (
            var name in new[]
            {
                "localhost",
                host,
                $"{host}.local",
                $"{host}.{IPGlobalProperties.GetIPGlobalProperties().DomainName}",
            }
        )
        {
            if (Uri.CheckHostName(name) == UriHostNameType.Dns && !name.EndsWith('.'))
            {
                names.AddDnsName(name);
            }
        }

        var addresses = NetworkInterface
            .GetAllNetworkInterfaces()
            .SelectMany(card => card.GetIPProperties().UnicastAddresses)
            .Select(unicast => unicast.Address);
        foreach (var address in addresses.Append(settings.Address()).Distinct())
        {
            names.AddIpAddress(address);
        }

        foreach (
            var name in (settings.CertificateNames ?? "").Split(
                ',',
                StringSplitOptions.TrimEntries | StringSplitOptions.RemoveEmptyEntries
            )
        )
        {
            if (IPAddress.TryParse(name, out var address))
            {
                names.AddIpAddress(address);
            }
            else
            {
                names.AddDnsName(
                    Uri.CheckHostName(name) == UriHostNameType.Dns
                        ? name
                        : throw new UserException(
                            $"--certificate-names takes host names and IP addresses, and not \"{name}\"."
                        )
                );
            }
        }

        return names.Build();
    }

    // Windows cannot serve TLS with a key that exists only in memory.
    private static X509Certificate2 Usable(X509Certificate2 certificate) =>
        X509CertificateLoader.LoadPkcs12(certificate.Export(X509ContentType.Pkcs12), null);
}
