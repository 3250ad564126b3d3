using Saito.Classroom.District;
using Saito.Storage;
using Saito.Storage.Database;

namespace Saito.Classroom.Alerts.Board;

/// <summary>Keeps the board and the database in step, and reads past alerts. Its calls block.</summary>
public sealed class AlertStore(AlertBoard board, Store store, School school, SchoolClock clock, Peers peers)
{
    private readonly Lock _saving = new();

    public void Save()
    {
        lock (_saving)
        {
            var stored = ReadStored();
            var running = stored.Values.All(board.Holds) ? [peers.Self] : peers.Running();
            running.Remove(board.FormerServerId);
            var dropped = board.Merge(new AlertMerge(peers.Self, running, clock.Now, IsErased), stored);
            var changed = board.All().FindAll(alert => alert != stored.GetValueOrDefault(alert.Id));
            if (changed.Count + dropped.Count > 0)
            {
                // A row that another server has changed meanwhile is not written, and is merged the next time.
                var written = store.Alerts.Save(changed.Select(AlertRows.ToRow), dropped);
                foreach (var alert in changed.Where(alert => written.Contains(alert.Id)))
                {
                    stored[alert.Id] = alert with { Revision = alert.Revision + 1 };
                    board.Update(alert.Id, newest => newest with { Revision = alert.Revision + 1 });
                }
            }

            board.ForgetSaved(stored);
        }
    }

    /// <summary>The alerts that fired in a range, oldest first.</summary>
    public List<BoardAlert> During(TimeRange range)
    {
        Save();
        return store.Alerts.During(range).ConvertAll(AlertRows.ToAlert);
    }

    /// <summary>It needs the database only for an alert that has left the board.</summary>
    public BoardAlert? Find(long id) => board.Find(id) ?? store.Alerts.WithIds([id]).SingleOrDefault()?.ToAlert();

    private bool IsErased(long studentId) => school.State.IsLoaded && !school.State.People.ContainsKey(studentId);

    /// <summary>The database's copies of all that is shown there or known here.</summary>
    private Dictionary<long, BoardAlert> ReadStored()
    {
        var shown = store.Alerts.Shown();
        var otherIds = board.All().Select(alert => alert.Id).Except(shown.Select(row => row.Id));
        return shown.Concat(store.Alerts.WithIds(otherIds)).ToDictionary(row => row.Id, AlertRows.ToAlert);
    }
}
