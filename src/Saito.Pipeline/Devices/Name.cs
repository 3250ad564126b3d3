using System.Text;

namespace Saito.Pipeline.Devices;

/// <summary>The rules for the names of devices and channels. Each check returns what is wrong, or null.</summary>
public static class Name
{
    public static string? ProblemOfDevice(ReadOnlySpan<char> name)
    {
        if (Problem(name, "device") is { } problem)
        {
            return problem;
        }

        return name.ContainsAny("/+#") || name is "." or ".."
            ? "A device name is one level of an MQTT topic: it cannot hold /, + or #, or be only dots."
            : null;
    }

    public static string? ProblemOfChannel(ReadOnlySpan<char> name) => Problem(name, "channel");

    private static string? Problem(ReadOnlySpan<char> name, string kind)
    {
        if (name.IsWhiteSpace())
        {
            return $"A {kind} name cannot be empty.";
        }

        if (Encoding.UTF8.GetByteCount(name) > Limits.NameBytes)
        {
            return $"A {kind} name can have at most {Limits.NameBytes} bytes. Shorten it.";
        }

        return name.ContainsAnyInRange('\0', '\x1F') || name.Contains('\uFFFD')
            ? $"A {kind} name must be UTF-8 text without control characters."
            : null;
    }
}
