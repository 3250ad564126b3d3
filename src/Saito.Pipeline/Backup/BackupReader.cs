using System.IO.Compression;
using System.Text.Json;
using Saito.Pipeline.Archiving;

namespace Saito.Pipeline.Backup;

/// <summary>A backup whose every file has passed its check.</summary>
public sealed class BackupReader : IDisposable
{
    private readonly string _path;
    private readonly HashedCopy _copy;
    private readonly FileStream _file;
    private readonly ZipArchive _zip;

    public BackupReader(string path, CancellationToken cancel)
    {
        (_path, _copy) = (path, new HashedCopy(cancel));
        _file = File.Exists(path) ? File.OpenRead(path) : throw new IOException($"There is no file {path}.");
        try
        {
            _zip = new ZipArchive(_file, ZipArchiveMode.Read);
            Manifest = BackupManifest.Read(_zip)
                ?? throw new IOException($"{path} was written by a newer Saito. Upgrade Saito to restore it.");
            Manifest.Files.ForEach(file => Copy(file, Stream.Null));
        }
        catch (Exception error)
        {
            _file.Dispose();
            if (
                error
                is InvalidDataException
                    or EndOfStreamException
                    or JsonException
                    or KeyNotFoundException
                    or InvalidOperationException
                    or FormatException
                    or NotSupportedException
                    or ArgumentException
            )
            {
                throw new InvalidDataException(
                    $"{path} is damaged, cut short or not a Saito backup, and nothing was changed. Use another copy. {error.Message}",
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

        if (!IsEmpty(dataFolder, entry => entry.FullName == archive.Root || (keepArchive && archive.Owns(entry))))
        {
            throw new IOException(
                $"{dataFolder} is not empty, and a restore overwrites nothing. Give a new folder with --data."
            );
        }

        if (!keepArchive && !IsEmpty(archive.Root, entry => entry.FullName == dataFolder))
        {
            throw new IOException(
                $"{archive.Root} is not empty, and a restore overwrites nothing. Give a new folder with --archive, or add --keep-archive if it is this school's and has survived."
            );
        }
    }

    /// <summary>With <paramref name="keepArchive"/>, the folder's own text stays, and the backup's is left out.</summary>
    public void Restore(string dataFolder, ArchiveFolder archive, bool keepArchive)
    {
        EnsureRoom(dataFolder, archive, keepArchive);
        Disk.CreateFolder(dataFolder);
        var unfinished = Path.Combine(dataFolder, DataFolder.Restoring);
        Disk.Replace(unfinished, "saito restore is filling this folder, or was stopped while it did.\n"u8);
        var folders = new HashSet<string> { dataFolder };
        foreach (var file in Manifest.Files.Where(file => !(keepArchive && IsOfArchive(file))))
        {
            var path = Path.Combine([IsOfArchive(file) ? archive.Root : dataFolder, .. file.Name.Split('/')[1..]]);
            folders.Add(Path.GetDirectoryName(path)!);
            Disk.CreateFolder(Path.GetDirectoryName(path)!);
            using var target = Disk.OpenToWrite(path, FileMode.CreateNew);
            Copy(file, target);
            Disk.Sync(target.SafeFileHandle);
        }

        if (keepArchive)
        {
            // It is a copy of the text, under ids that the lost database may have given out after the backup.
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
        folders.ToList().ForEach(Disk.SyncFolder);
        File.Delete(unfinished);
        Disk.SyncFolder(dataFolder);
    }

    public void Dispose()
    {
        _zip.Dispose();
        _file.Dispose();
    }

    private static bool IsOfArchive(BackupEntry file) =>
        file.Name.StartsWith(BackupManifest.Archive, StringComparison.Ordinal);

    private static bool IsEmpty(string folder, Func<FileSystemInfo, bool> isAllowed) =>
        !Directory.Exists(folder)
        || new DirectoryInfo(folder)
            .EnumerateFileSystemInfos()
            .All(entry => entry.Name == "lost+found" || isAllowed(entry));

    private void Copy(BackupEntry file, Stream target)
    {
        var levels = file.Name.Split('/');
        if (
            levels is not ["data" or "archive", _, ..]
            || Array.Exists(levels, level =>
                level is "" or "." or ".." || level.AsSpan().ContainsAny(Path.GetInvalidFileNameChars())
            )
        )
        {
            throw new InvalidDataException($"It names a file outside its folders: {file.Name}.");
        }

        using var content =
            _zip.GetEntry(file.Name) is { } entry && entry.Length == file.Bytes
                ? entry.Open()
                : throw new InvalidDataException($"{file.Name} is missing or has the wrong size.");
        if (_copy.Run(file.Name, content, target) != file)
        {
            throw new InvalidDataException($"{file.Name} in {Path.GetFileName(_path)} fails its checksum.");
        }
    }
}
