using System.Collections.Concurrent;
using Saito.Storage;
using Saito.Storage.Database;
using Saito.Storage.School;

namespace Saito.Classroom;

/// <summary>
/// The school's state, in memory, so that sign-ins, tiles and alerts never wait for the database.
/// Reading <see cref="State"/> is free. The other calls block.
/// </summary>
/// <remarks>
/// The roster and each class have a revision of their own. A change is decided from the state in memory, and commits
/// only if the revisions that it depends on have not moved. Otherwise the state is read again and the change is decided
/// anew. So a decision may run more than once, and should do nothing but fill in its change.
/// </remarks>
public sealed class School(Store store)
{
    private const int MostAttempts = 50;

    // These locks only save retries between this server's own changes. Correctness comes from the database.
    private readonly Lock _changingRoster = new();
    private readonly ConcurrentDictionary<long, Lock> _changingClass = [];

    private readonly Lock _refreshing = new();

    // Held only to replace the state, never during a call to the database.
    private readonly Lock _publishing = new();
    private volatile SchoolState _state = SchoolState.NotLoaded;

    /// <summary>The state has been read again, and anything in it may differ.</summary>
    public event Action? Changed;

    /// <summary>
    /// This server has changed a class, and nothing else differs. It gives the devices that the class had or has.
    /// A teacher's tap waits for the handlers, so they should look at those devices only.
    /// </summary>
    public event Action<IReadOnlySet<string>>? ClassChanged;

    public SchoolState State => _state;

    /// <summary>
    /// As <see cref="State"/>, but throws until it has been loaded, instead of showing an empty school.
    /// </summary>
    public SchoolState LoadedState =>
        _state.IsLoaded
            ? _state
            : throw new StoreException(
                StoreFault.Unavailable,
                "Saito has not reached its database since it started, so nobody can sign in yet. "
                    + "Readings are still being kept."
            );

    /// <summary>For history, which is not kept in memory.</summary>
    public Store Store => store;

    /// <summary>Changes people, classes, plans or accounts. Every server then reads the roster again.</summary>
    public void ChangeRoster(Action<SchoolState, RosterChange> decide)
    {
        lock (_changingRoster)
        {
            for (var attempt = 0; attempt < MostAttempts; attempt++)
            {
                Refresh();
                var state = _state;
                var change = new RosterChange(state.Roster.Revision, state.StateOf);
                decide(state, change);
                if (change.IsEmpty || store.Revisions.TryCommit(change))
                {
                    Refresh();
                    return;
                }
            }
        }

        throw TooManyConflicts();
    }

    /// <summary>Changes a class's lesson or devices, without waiting for any other class or for the roster.</summary>
    public void ChangeClass(long classId, Action<SchoolState, ClassChange> decide)
    {
        lock (_changingClass.GetOrAdd(classId, _ => new Lock()))
        {
            for (var attempt = 0; attempt < MostAttempts; attempt++)
            {
                if (_state.IsLoaded && TryChangeClass(classId, decide))
                {
                    return;
                }

                Refresh();
            }
        }

        throw TooManyConflicts();
    }

    /// <summary>For start-up, where a database that has failed once must not hold up the readings again.</summary>
    public void LoadIfAvailable()
    {
        if (store.IsPrepared)
        {
            Refresh();
        }
    }

    /// <summary>Reads again whatever another server has changed: the roster, or just some classes.</summary>
    public void Refresh()
    {
        lock (_refreshing)
        {
            for (var attempt = 0; attempt < MostAttempts; attempt++)
            {
                if (TryRefresh())
                {
                    return;
                }
            }
        }

        throw TooManyConflicts();
    }

    private static StoreException TooManyConflicts() =>
        new(StoreFault.Unavailable, "Other changes kept coming first. Try again.");

    /// <summary>False if the decision was made from a state that is out of date.</summary>
    private bool TryChangeClass(long classId, Action<SchoolState, ClassChange> decide)
    {
        var state = _state;
        var change = new ClassChange(state.StateOf);
        change.DependOn(classId);
        try
        {
            decide(state, change);
        }
        catch (SchoolException)
        {
            // Another server may have just removed the reason to refuse.
            if (IsCurrent(state, change))
            {
                throw;
            }

            return false;
        }

        if (change.IsEmpty)
        {
            return IsCurrent(state, change);
        }

        if (!store.Revisions.TryCommit(change))
        {
            return false;
        }

        Publish(state, roster: null, change.Classes);
        var before = change.Classes.Keys.Select(state.StateOf);
        var assignments = before.Concat(change.Classes.Values).SelectMany(classState => classState.Assignments);
        ClassChanged?.Invoke(assignments.Select(assignment => assignment.Device).ToHashSet());
        return true;
    }

    private bool IsCurrent(SchoolState state, ClassChange change) =>
        store.Revisions.OfRoster() == state.Roster.Revision
        && change.Classes.Keys.All(id => store.Revisions.OfClass(id) == state.StateOf(id).Revision);

    /// <summary>False if the roster changed while it was reading, so that the parts may not fit together.</summary>
    private bool TryRefresh()
    {
        var known = _state;

        // Each revision is read before its rows. Rows that change meanwhile are then read again the next time.
        var rosterRevision = store.Revisions.OfRoster();
        var classes = ReadChangedClasses(known);
        var isRosterCurrent = known.IsLoaded && known.Roster.Revision == rosterRevision;
        if (isRosterCurrent && classes.Count == 0)
        {
            return true;
        }

        var roster = isRosterCurrent ? null : new RosterState(rosterRevision, store.Roster.Read());
        if (store.Revisions.OfRoster() != rosterRevision)
        {
            return false;
        }

        Publish(known, roster, classes);
        Changed?.Invoke();
        return true;
    }

    private Dictionary<long, ClassState> ReadChangedClasses(SchoolState known)
    {
        var revisions = store.Revisions.OfClasses();
        var changed = new Dictionary<long, ClassState>();
        foreach (var classId in revisions.Keys.Union(known.ClassesWithState))
        {
            var revision = revisions.GetValueOrDefault(classId);
            if (revision != known.StateOf(classId).Revision)
            {
                var lesson = store.Lessons.Running(classId);
                var phase = lesson is null ? null : store.Lessons.PhasesOf(lesson.Id).LastOrDefault();
                changed[classId] = new ClassState(revision, lesson, phase, store.Assignments.Open(classId));
            }
        }

        return changed;
    }

    /// <summary>Replaces parts of the state, unless another thread has brought newer ones meanwhile.</summary>
    private void Publish(SchoolState known, RosterState? roster, IReadOnlyDictionary<long, ClassState> classes)
    {
        lock (_publishing)
        {
            var state = roster is null ? _state : _state.With(roster);
            foreach (var (classId, next) in classes)
            {
                // A revision may also go down, when the database has been restored.
                var present = state.StateOf(classId).Revision;
                if (present == known.StateOf(classId).Revision || present < next.Revision)
                {
                    state = state.With(classId, next);
                }
            }

            _state = state;
        }
    }
}
