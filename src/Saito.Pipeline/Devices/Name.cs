using System.Text;

namespace Saito.Pipeline.Devices;

/// <summary>The rules for the names of devices and channels. Each check returns what is wrong, or null.</summary>
public static class Name
{
    public static string? ProblemOfDevice(ReadOnlySpan<char> name) =>
        Problem(name, "device")
        ?? (
            name.ContainsAny("/+#") || name is "." or ".."
                ? "A device name is one level of an MQTT topic: it cannot hold /, + or #, or be only dots."
                : null
        );

    public static string? ProblemOfChannel(ReadOnlySpan<char> name) => Problem(name, "channel");

    private static string? Problem(ReadOnlySpan<char> name, string kind) =>
        name.IsWhiteSpace() ? $"A {kind} name cannot be empty."
        : Encoding.UTF8.GetByteCount(name) > Limits.NameBytes
            ? $"A {kind} name can have at most {Limits.NameBytes} bytes. Shorten it."
        : name.ContainsAnyInRange('\0', '\x1F') || name.Contains('\uFFFD')
            ? $"A {kind} name must be UTF-8 text without control characters."
        : null;
}
