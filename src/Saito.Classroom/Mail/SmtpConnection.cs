using System.Net.Sockets;
using MailKit;
using MailKit.Net.Smtp;
using MailKit.Security;

namespace Saito.Classroom.Mail;

/// <summary>Connects to the school's mail server. Its calls block.</summary>
internal static class SmtpConnection
{
    private const int TimeoutMilliseconds = 30_000;
    private const int ImplicitTlsPort = 465;
    private const int LongestProblem = 500;

    /// <summary>Connects, and signs in if the options name a user.</summary>
    public static SmtpClient Open(MailOptions options, CancellationToken stop)
    {
        var usualSecurity =
            options.Port == ImplicitTlsPort ? SecureSocketOptions.SslOnConnect : SecureSocketOptions.StartTls;
        var smtp = new SmtpClient { Timeout = TimeoutMilliseconds };
        try
        {
            smtp.Connect(options.Host!, options.Port, options.Security ?? usualSecurity, stop);
            if (options.User is not null)
            {
                smtp.Authenticate(options.User, options.Password ?? "", stop);
            }

            return smtp;
        }
        catch
        {
            smtp.Dispose();
            throw;
        }
    }

    /// <summary>Whether the mail server, or the way to it, is to blame.</summary>
    public static bool IsFailure(Exception error) =>
        error
            is IOException
                or SocketException
                or TimeoutException
                or NotSupportedException
                or CommandException
                or ProtocolException
                or AuthenticationException
                or SslHandshakeException
                or ServiceNotAuthenticatedException;

    /// <summary>A failure's message, short enough to store.</summary>
    public static string Describe(Exception error) => error.Message[..Math.Min(error.Message.Length, LongestProblem)];
}
