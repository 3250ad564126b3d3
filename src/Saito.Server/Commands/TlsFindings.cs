using System.Net;
using Saito.Diagnostics.Doctor;
using Saito.Server.Access;
using Saito.Server.Configuration;

namespace Saito.Server.Commands;

/// <summary>
/// Tells <c>saito doctor</c> which certificate the server would start with, and which ports lack one.
/// </summary>
internal static class TlsFindings
{
    private const string Subject = CertificateFindings.Subject;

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
                : CertificateFindings.OfGiven(own.Certificate, own.Chain, now);
        }
        catch (UserException error)
        {
            var advice = settings.Certificate is null
                ? "Check --certificate-names. Restore saito-ca.crt and saito-ca.key from a backup if either is lost."
                : "Correct the setting, or leave it out to have Saito make one.";
            return Finding.Fault(Subject, error.Message, advice);
        }
    }
}
