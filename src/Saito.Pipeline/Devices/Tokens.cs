using System.Security.Cryptography;

namespace Saito.Pipeline.Devices;

/// <summary>
/// Tokens are 160 random bits, too many to guess, so a fast hash protects them as well as a slow one would.
/// </summary>
public static class Tokens
{
    /// <summary>
    /// Hexadecimal, so that a token is safe to paste anywhere and never looks like a command-line option.
    /// </summary>
    public static string New() => RandomNumberGenerator.GetHexString(40, lowercase: true);

    public static byte[] Hash(string token) => SHA256.HashData(System.Text.Encoding.UTF8.GetBytes(token));

    public static bool Matches(ReadOnlySpan<byte> token, byte[]? hash) =>
        CryptographicOperations.FixedTimeEquals(SHA256.HashData(token), hash);
}
