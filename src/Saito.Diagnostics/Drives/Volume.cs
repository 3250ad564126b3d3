namespace Saito.Diagnostics.Drives;

/// <summary>The volume that a folder is on, or will be on once it is made.</summary>
/// <param name="Mount">Its mount point or drive letter.</param>
/// <param name="Format">Its file system.</param>
/// <param name="IsMemory">Whether it forgets everything when the power goes.</param>
/// <param name="FreeBytes">For this user.</param>
/// <param name="TotalBytes">Its size.</param>
public sealed record Volume(string Mount, string Format, bool IsMemory, long FreeBytes, long TotalBytes)
{
    public static Volume Of(string folder)
    {
        var realPath = WithoutLinks(new DirectoryInfo(NearestExisting(folder)));
        var drive = new DriveInfo(realPath);
        var mount = OperatingSystem.IsWindows() ? drive.Name : MountPointOf(realPath);
        var format = new DriveInfo(mount).DriveFormat;
        var isMemory = OperatingSystem.IsWindows()
            ? drive.DriveType == DriveType.Ram
            : format is "tmpfs" or "ramfs" or "devtmpfs" or "udev";
        return new Volume(mount, format, isMemory, drive.AvailableFreeSpace, drive.TotalSize);
    }

    /// <summary>The folder itself, or the closest one above it that exists.</summary>
    public static string NearestExisting(string folder)
    {
        while (!Directory.Exists(folder))
        {
            folder = Path.GetDirectoryName(folder)
                ?? throw new DirectoryNotFoundException($"There is no drive {folder}.");
        }

        return folder;
    }

    /// <summary>The longest mount point with which the path begins.</summary>
    private static string MountPointOf(string path)
    {
        var mounts = DriveInfo.GetDrives().Select(drive => drive.Name);
        var above = mounts.Where(mount => (path + '/').StartsWith(mount.TrimEnd('/') + '/', StringComparison.Ordinal));
        return above.MaxBy(mount => mount.Length) ?? "/";
    }

    private static string WithoutLinks(DirectoryInfo folder)
    {
        if (folder.Parent is not { } parent)
        {
            return folder.FullName;
        }

        var path = Path.Combine(WithoutLinks(parent), folder.Name);
        return Directory.ResolveLinkTarget(path, returnFinalTarget: false) is { } target
            ? WithoutLinks(new DirectoryInfo(target.FullName))
            : path;
    }
}
