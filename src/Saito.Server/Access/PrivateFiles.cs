using System.Runtime.InteropServices;

namespace Saito.Server.Access;

internal static class PrivateFiles
{
    private const uint GroupAndOthers = 0b000_111_111;

    /// <summary>
    /// Gives only the owner access to every file that this process creates, including those that SQLite and other
    /// libraries create.
    /// </summary>
    public static void FromNowOn()
    {
        if (!OperatingSystem.IsWindows())
        {
            _ = SetMask(GroupAndOthers);
        }
    }

    [DllImport("libc", EntryPoint = "umask")]
    private static extern uint SetMask(uint mask);
}
