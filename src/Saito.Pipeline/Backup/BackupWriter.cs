using System.IO.Compression;
using Saito.Pipeline.Archiving;
using Saito.Pipeline.Journal;
using Saito.Storage;
using Saito.Storage.Database;

namespace Saito.Pipeline.Backup;

/// <summary>
/// Copies a school into one ZIP file, whether or not its server runs. It copies the journal, then the database, then the archive.
/// A reading leaves each of them only once it is in the next, so none can slip between, and the server never has to stop.
/// </summary>
public sealed class BackupWriter(
    string dataFolder,
    ArchiveFolder archive,
    Action<string> warn,
    CancellationToken cancel
)
{
    private const string Journal = "journal";
    private const int OwnerOnly = (int)(UnixFileMode.UserRead | UnixFileMode.UserWrite) << 16;
    private static readonly TimeSpan LockPeriod = TimeSpan.FromMilliseconds(250);

    private readonly HashedCopy _copy = new(cancel);
    private readonly List<BackupEntry> _files = [];

    /// <summary>The faults of the archive that the backup has too.</summary>
    public List<string> Faults { get; } = [];

    /// <summary>Writes the backup and reads it back. It has its name only once it is whole.</summary>
    public BackupManifest Write(string path)
    {
        if (
            Path.Exists(path)
            || Array.Exists([dataFolder, archive.Root], folder =>
                path.StartsWith(
                    Path.TrimEndingDirectorySeparator(folder) + Path.DirectorySeparatorChar,
                    StringComparison.Ordinal
                )
            )
        )
        {
            throw new IOException(
                $"Give the backup a name that no file has, outside the data and archive folders, and not {path}."
            );
        }

        DataFolder.EnsureUsable(dataFolder);
        var (partial, database) = (path + ".partial", path + ".db.partial");
        var manifest = new BackupManifest(BackupManifest.CurrentVersion, DateTimeOffset.UtcNow, _files);
        using var erasures = archive.IsPresent ? WaitForErasure() : null;
        Disk.CreateFolder(Path.GetDirectoryName(path)!);
        var file = Disk.OpenToWrite(partial, FileMode.Create, FileShare.None);
        try
        {
            using (file)
            {
                using (var zip = new ZipArchive(file, ZipArchiveMode.Create, leaveOpen: true))
                {
                    AddJournal(zip);
                    var known = AddDatabase(zip, database);
                    if (erasures is null)
                    {
                        Faults.Add($"The archive is not at {archive.Root}, so none of it is in the backup.");
                    }
                    else
                    {
                        AddArchive(zip, known);
                    }

                    AddOthers(zip, new DirectoryInfo(dataFolder), BackupManifest.Data);
                    manifest.Write(zip);
                }

                Disk.Sync(file.SafeFileHandle);
            }

            new BackupReader(partial, cancel).Dispose();
            Disk.Rename(partial, path);
            return manifest;
        }
        finally
        {
            File.Delete(partial);
            File.Delete(database);
        }
    }

    private FileStream WaitForErasure()
    {
        if (archive.TryLock(toRewrite: false) is not { } held)
        {
            warn("Waiting for a job that is rewriting the archive.");
            while ((held = archive.TryLock(toRewrite: false)) is null)
            {
                cancel.WaitHandle.WaitOne(LockPeriod);
                cancel.ThrowIfCancellationRequested();
            }
        }

        return held;
    }

    /// <summary>Without its checkpoint, so that a restore replays all of it. That also covers a SQL Server backup that is a little older.</summary>
    private void AddJournal(ZipArchive zip)
    {
        var folder = Path.Combine(dataFolder, Journal);

        // Newest first. Once one has gone, it and all before it are in the database, and to copy one of those would leave a gap.
        foreach (
            var (index, number) in (Directory.Exists(folder) ? JournalFormat.Segments(folder) : []).Reverse().Index()
        )
        {
            var path = JournalFormat.SegmentPath(folder, number);
            using var segment = TryOpen(path);
            if (segment is null)
            {
                break;
            }

            using var whole = index == 0 ? Settled(segment) : null;
            Add(
                zip,
                $"{BackupManifest.Data}{Journal}/{Path.GetFileName(path)}",
                whole ?? (Stream)segment,
                CompressionLevel.Fastest
            );
        }
    }

    /// <summary>
    /// One read of a segment that is being written could pass a frame before it is there and then find the next, which would look like damage.
    /// All that lies before the last byte of a first read is final, so a second read of that much has no hole.
    /// </summary>
    private static MemoryStream Settled(FileStream segment)
    {
        var bytes = new byte[segment.Length];
        segment.ReadAtLeast(bytes, bytes.Length, throwOnEndOfStream: false);
        var written = bytes.AsSpan().LastIndexOfAnyExcept((byte)0) + 1;
        segment.Position = 0;
        segment.ReadAtLeast(bytes.AsSpan(0, written), written, throwOnEndOfStream: false);
        return new MemoryStream(bytes);
    }

    /// <summary>Returns the parts that the archive should have, as far as an embedded database says.</summary>
    private List<string> AddDatabase(ZipArchive zip, string copy)
    {
        if (!File.Exists(Path.Combine(dataFolder, Store.EmbeddedFile)))
        {
            return [];
        }

        var parts = Store.CopyEmbedded(dataFolder, copy);
        using (var file = File.OpenRead(copy))
        {
            Add(zip, BackupManifest.Data + Store.EmbeddedFile, file, CompressionLevel.Fastest);
        }

        File.Delete(copy);
        return parts;
    }

    /// <summary>A damaged part is copied as it is, because one bad file must not cost the school its backup.</summary>
    private void AddArchive(ZipArchive zip, List<string> known)
    {
        // Text is listed first, as it gets its name after its manifest does.
        foreach (
            var part in archive
                .PartsWithData(TimeRange.All)
                .Union(archive.Parts(TimeRange.All))
                .Union(known)
                .Order(StringComparer.Ordinal)
                .ToList()
        )
        {
            var manifest = ReadManifest(part);
            var frames = manifest?.Frames ?? File.Exists(archive.DataPath(part, frames: true));
            var path = archive.DataPath(part, frames);
            using var partial = TryOpen(archive.PartialPath(part));
            using var named = TryOpen(path);
            var text = partial is not null && partial.Length == manifest?.Bytes ? partial : named;
            var added = text is null ? null : Add(zip, NameInArchive(path), text, CompressionLevel.NoCompression);
            if (manifest is not null && added?.Sha256 != manifest.Sha256)
            {
                Faults.Add($"{path} is {(text is null ? "missing" : "damaged")}.");
            }

            AddIfThere(zip, NameInArchive(archive.ManifestPath(part)), archive.ManifestPath(part));
        }

        string NameInArchive(string path) =>
            BackupManifest.Archive + Path.GetRelativePath(archive.Root, path).Replace('\\', '/');
    }

    private Manifest? ReadManifest(string part)
    {
        try
        {
            return Manifest.Read(archive.ManifestPath(part));
        }
        catch (Exception error) when (Disk.IsFailure(error))
        {
            Faults.Add(error.Message);
            return null;
        }
    }

    /// <summary>Whatever else is in the data folder, but for what a server makes anew and what was copied above.</summary>
    private void AddOthers(ZipArchive zip, DirectoryInfo folder, string prefix)
    {
        foreach (var entry in folder.GetFileSystemInfos().OrderBy(entry => entry.Name, StringComparer.Ordinal))
        {
            var isApart =
                prefix == BackupManifest.Data
                && (
                    entry.Name is Journal or "server.json" or "lost+found"
                    || entry.Name.StartsWith(Store.EmbeddedFile, StringComparison.Ordinal)
                );
            if (
                isApart
                || entry.Extension is ".tmp" or ".lock"
                || entry.FullName == archive.Root
                || archive.Owns(entry)
            )
            {
                continue;
            }

            if (entry is DirectoryInfo inner)
            {
                AddOthers(zip, inner, $"{prefix}{entry.Name}/");
            }
            else
            {
                AddIfThere(zip, prefix + entry.Name, entry.FullName);
            }
        }
    }

    private void AddIfThere(ZipArchive zip, string name, string path)
    {
        using var file = TryOpen(path);
        if (file is not null)
        {
            // Videos are packed already.
            Add(
                zip,
                name,
                file,
                Path.GetExtension(name) == ".json" ? CompressionLevel.Fastest : CompressionLevel.NoCompression
            );
        }
    }

    private BackupEntry Add(ZipArchive zip, string name, Stream content, CompressionLevel level)
    {
        var entry = zip.CreateEntry(name, level);
        entry.ExternalAttributes = OwnerOnly;
        using var packed = entry.Open();
        _files.Add(_copy.Run(name, content, packed));
        return _files[^1];
    }

    private static FileStream? TryOpen(string path)
    {
        try
        {
            return new FileStream(
                path,
                FileMode.Open,
                FileAccess.Read,
                FileShare.ReadWrite | FileShare.Delete,
                bufferSize: 0
            );
        }
        catch (Exception error) when (error is FileNotFoundException or DirectoryNotFoundException)
        {
            return null;
        }
    }
}
