using System.Globalization;
using Saito.Pipeline.Journal;
using Saito.Storage.Database;

namespace Saito.Pipeline.Erasing;

/// <summary>A segment of the journal keeps its readings after they are stored. On an erasure, each server gets rid of its own.</summary>
internal sealed class JournalResidue(Store store, JournalWriter journal)
{
    private const string ErasedAt = "erasedAt";
    private static readonly TimeSpan PollPeriod = TimeSpan.FromMilliseconds(10);

    private string? _followed;

    /// <summary>Returns once all that the journal has now is in the database, and no longer in the journal.</summary>
    public void Drain(Action pulse)
    {
        for (var retired = journal.RetireSegments(); journal.HasSegmentsUpTo(retired); Thread.Sleep(PollPeriod))
        {
            pulse();
        }

        DeleteDamaged(DateTime.MaxValue);
    }

    public void TellOtherServers() =>
        store.Settings.Set(ErasedAt, _followed = DateTime.UtcNow.ToString("O", CultureInfo.InvariantCulture));

    /// <summary>Acts on an erasure that this process has not seen: another server's, or one from before its start.</summary>
    public void Follow()
    {
        if (store.Settings.Get(ErasedAt) is { } erasedAt && erasedAt != _followed)
        {
            journal.RetireSegments();
            DeleteDamaged(DateTime.Parse(erasedAt, CultureInfo.InvariantCulture, DateTimeStyles.RoundtripKind));
            _followed = erasedAt;
        }
    }

    // Nothing can tell whose readings the damaged frames held, and the sound ones are stored.
    private void DeleteDamaged(DateTime before)
    {
        var damaged = new DirectoryInfo(Path.Combine(journal.Folder, "damaged"));
        if (damaged.Exists)
        {
            damaged.GetFiles().Where(file => file.LastWriteTimeUtc < before).ToList().ForEach(file => file.Delete());
            Disk.SyncFolder(damaged.FullName);
        }

        Disk.SyncFolder(journal.Folder);
    }
}
