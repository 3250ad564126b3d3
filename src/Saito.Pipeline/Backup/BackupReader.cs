using System.IO.Compression;
using System.Text.Json;
using Saito.Pipeline.Archiving;

namespace Saito.Pipeline.Backup;

/// <summary>Restores a backup. Opening one checks every file in it, so a damaged backup changes nothing.</summary>
public sealed class BackupReader : IDisposable
{
    private readonly string _path;
    private readonly HashedCopy _copy;
    private readonly FileStream _file;
    private readonly ZipArchive _zip;

    public BackupReader(string path, CancellationToken cancel)
    {
        if (!File.Exists(path))
        {
            throw new IOException($"There is no file {path}.");
        }

        _path = path;
        _copy = new HashedCopy(cancel);
        _file = File.OpenRead(path);
        try
        {
            _zip = new ZipArchive(_file, ZipArchiveMode.Read);
            Manifest = BackupManifest.Read(_zip)
                ?? throw new IOException($"{path} was written by a newer Saito. Upgrade Saito to restore it.");
            foreach (var file in Manifest.Files)
            {
                CopyAndCheck(file, Stream.Null);
            }
        }
        catch (Exception error)
        {
            _file.Dispose();
            if (IsDamage(error))
            {
                throw new InvalidDataException(
                    $"{path} is damaged, cut short or not a Saito backup, and nothing was changed. Use another copy. "
                        + error.Message,
                    error
                );
            }

            throw;
        }
    }

    public BackupManifest Manifest { get; }

    /// <summary>Refuses folders that hold anything, so that no school is ever overwritten.</summary>
    public static void EnsureRoom(string dataFolder, ArchiveFolder archive, bool keepArchive)
    {
        if (keepArchive)
        {
            archive.EnsurePresent();
        }

        // Either folder may lie inside the other, or they may be the same.
        if (!IsEmpty(dataFolder, entry => entry.FullName == archive.Root || (keepArchive && archive.Owns(entry))))
        {
            throw new IOException(
                $"{dataFolder} is not empty, and a restore overwrites nothing. Give a new folder with --data."
            );
        }

        if (!keepArchive && !IsEmpty(archive.Root, entry => entry.FullName == dataFolder))
        {
            throw new IOException(
                $"{archive.Root} is not empty, and a restore overwrites nothing. Give a new folder with --archive, "
                    + "or add --keep-archive if it is this school's and has survived."
            );
        }
    }

    /// <summary>
    /// With <paramref name="keepArchive"/>, the archive folder's files stay in place of the backup's.
    /// </summary>
    public void Restore(string dataFolder, ArchiveFolder archive, bool keepArchive)
    {
        EnsureRoom(dataFolder, archive, keepArchive);
        Disk.CreateFolder(dataFolder);
        var unfinished = Path.Combine(dataFolder, DataFolder.Restoring);
        Disk.Replace(unfinished, "saito restore is filling this folder, or was stopped while it did.\n"u8);
        var folders = new HashSet<string> { dataFolder };
        foreach (var file in Manifest.Files)
        {
            if (keepArchive && IsOfArchive(file))
            {
                continue;
            }

            var root = IsOfArchive(file) ? archive.Root : dataFolder;
            var levelsBelowRoot = file.Name.Split('/')[1..];
            var path = Path.Combine([root, .. levelsBelowRoot]);
            var folder = Path.GetDirectoryName(path)!;
            folders.Add(folder);
            Disk.CreateFolder(folder);
            using var target = Disk.OpenToWrite(path, FileMode.CreateNew);
            CopyAndCheck(file, target);
            Disk.Sync(target.SafeFileHandle);
        }

        if (keepArchive)
        {
            // The archive table is only a copy of the text, and may use ids that were given out after the backup.
            Array.ForEach(archive.TableFiles(), File.Delete);
        }
        else
        {
            archive.Create();
        }

        Disk.Replace(
            archive.RestoredFlag,
            "Saito will reconcile this archive with its database at the next start.\n"u8
        );
        foreach (var folder in folders)
        {
            Disk.SyncFolder(folder);
        }

        File.Delete(unfinished);
        Disk.SyncFolder(dataFolder);
    }

    public void Dispose()
    {
        _zip.Dispose();
        _file.Dispose();
    }

    /// <summary>Whether this is one of the ways in which the ZIP and JSON readers report malformed input.</summary>
    private static bool IsDamage(Exception error) =>
        error
            is InvalidDataException
                or EndOfStreamException
                or JsonException
                or KeyNotFoundException
                or InvalidOperationException
                or FormatException
                or NotSupportedException
                or ArgumentException;

    private static bool IsOfArchive(BackupEntry file) =>
        file.Name.StartsWith(BackupManifest.ArchivePrefix, StringComparison.Ordinal);

    private static bool IsEmpty(string folder, Func<FileSystemInfo, bool> isAllowed)
    {
        if (!Directory.Exists(folder))
        {
            return true;
        }

        var entries = new DirectoryInfo(folder).EnumerateFileSystemInfos();
        return entries.All(entry => entry.Name == "lost+found" || isAllowed(entry));
    }

    private static bool StaysInsideItsFolder(string name)
    {
        var levels = name.Split('/');
        return levels.Length >= 2 && (levels[0] is "data" or "archive") && Array.TrueForAll(levels, IsPlainName);
    }

    private static bool IsPlainName(string level) =>
        level is not ("" or "." or "..") && !level.AsSpan().ContainsAny(Path.GetInvalidFileNameChars());

    private void CopyAndCheck(BackupEntry file, Stream target)
    {
        if (!StaysInsideItsFolder(file.Name))
        {
            throw new InvalidDataException($"It names a file outside its folders: {file.Name}.");
        }

        var entry = _zip.GetEntry(file.Name);
        if (entry is null || entry.Length != file.Bytes)
        {
            throw new InvalidDataException($"{file.Name} is missing or has the wrong size.");
        }

        using var content = entry.Open();
        if (_copy.Run(file.Name, content, target) != file)
        {
            throw new InvalidDataException($"{file.Name} in {Path.GetFileName(_path)} fails its checksum.");
        }
    }
}
