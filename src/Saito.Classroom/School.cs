using System.Globalization;
using Saito.Storage;
using Saito.Storage.Database;
using Saito.Storage.School;

namespace Saito.Classroom;

/// <summary>
/// The school's state, in memory, so that sign-ins, tiles and alerts never wait for the database.
/// Reading <see cref="State"/> is free. The other calls block.
/// </summary>
public sealed class School(Store store)
{
    private const string RevisionSetting = "schoolRevision";

    private readonly Lock _changing = new();
    private volatile SchoolState _state = new(null);
    private string? _revision;

    public event Action? Changed;

    public SchoolState State => _state;

    /// <summary>As <see cref="State"/>, for callers that an empty one would mislead.</summary>
    public SchoolState LoadedState =>
        _state.IsLoaded
            ? _state
            : throw new StoreException(
                StoreFault.Unavailable,
                "Saito has not reached its database since it started, so nobody can sign in yet. Readings are still being kept."
            );

    /// <summary>For history, which is not kept in memory.</summary>
    public SchoolTables Tables => store.School;

    /// <summary>Decides on changes from the newest state, and writes them together.</summary>
    public void Change(Action<SchoolState, Changes> decide)
    {
        lock (_changing)
        {
            Refresh();
            var changes = new Changes();
            decide(_state, changes);
            if (!changes.IsEmpty)
            {
                Tables.Write(changes, (RevisionSetting, SchoolRow.NextId().ToString(CultureInfo.InvariantCulture)));
                Refresh();
            }
        }
    }

    /// <summary>For start-up, where a database that has failed once must not hold up the readings a second time.</summary>
    public void LoadIfAvailable()
    {
        if (store.IsPrepared)
        {
            Refresh();
        }
    }

    /// <summary>Reads the state again if any server has changed it.</summary>
    public void Refresh()
    {
        lock (_changing)
        {
            var revision = store.Settings.Get(RevisionSetting);
            if (revision != _revision || !_state.IsLoaded)
            {
                (_state, _revision) = (new SchoolState(Tables), revision);
                Changed?.Invoke();
            }
        }
    }
}
