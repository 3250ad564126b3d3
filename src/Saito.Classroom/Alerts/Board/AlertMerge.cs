using Saito.Storage;

namespace Saito.Classroom.Alerts.Board;

/// <summary>
/// Merges the alerts in the database into those of one server. It reads no clock and no database and changes none
/// of its arguments, so the same arguments always give the same result.
/// </summary>
/// <param name="Self">This server.</param>
/// <param name="Running">The servers that run, this one included.</param>
/// <param name="Now">In <see cref="UnixTime"/>.</param>
/// <param name="IsErased">Whether a student is no longer on the roster.</param>
internal sealed record AlertMerge(long Self, IReadOnlySet<long> Running, long Now, Func<long, bool> IsErased)
{
    /// <returns>The server's new state, and the ids of the rows that the database should no longer have.</returns>
    public (BoardState State, List<long> Dropped) Of(BoardState own, IReadOnlyDictionary<long, BoardAlert> stored)
    {
        var state = own.Copy();
        foreach (var alert in stored.Values)
        {
            state.Put(AlertCopies.Combine(alert, own.Alerts.GetValueOrDefault(alert.Id, alert)));
        }

        RemoveDeleted(state, stored);
        var dropped = JoinTwins(state);
        TakeOverAndEnd(state, own);
        dropped.AddRange(JoinInherited(state));
        return (state, dropped.FindAll(stored.ContainsKey));
    }

    private bool IsOursOrOrphaned(BoardAlert alert) => alert.ServerId == Self || !Running.Contains(alert.ServerId);

    private void RemoveDeleted(BoardState state, IReadOnlyDictionary<long, BoardAlert> stored)
    {
        var open = state.Episodes.Values.ToHashSet();
        foreach (var alert in state.Alerts.Values.ToList())
        {
            var wasDeleted = alert.Revision > 0 && !stored.ContainsKey(alert.Id);
            var wasErased = alert.StudentId != 0 && IsErased(alert.StudentId);
            if (wasErased || (wasDeleted && !open.Contains(alert.Id)))
            {
                state.Remove(alert.Id);
            }
            else if (wasDeleted)
            {
                state.Put(alert with { Revision = 0, ServerId = Self });
            }
        }
    }

    /// <summary>
    /// When two alerts are the same episode, every server picks the same one to keep. The server that holds the other
    /// drops it.
    /// </summary>
    private List<long> JoinTwins(BoardState state)
    {
        var dropped = new List<long>();
        var storedFirst = state.Alerts.Values.OrderBy(alert => alert.Revision == 0).ThenBy(alert => alert.Id);
        foreach (var sameCause in storedFirst.ToLookup(alert => alert.Cause))
        {
            var kept = new List<BoardAlert>();
            foreach (var alert in sameCause)
            {
                var twin = IsOursOrOrphaned(alert) ? kept.Find(other => AlertCopies.AreTwins(other, alert)) : null;
                if (twin is null)
                {
                    kept.Add(alert);
                    continue;
                }

                state.Put(AlertCopies.Combine(state.Alerts[twin.Id], alert));
                state.Replace(alert.Id, twin.Id);
                dropped.Add(alert.Id);
            }
        }

        return dropped;
    }

    /// <summary>An alert is open for as long as any running server's rules say so.</summary>
    private void TakeOverAndEnd(BoardState state, BoardState own)
    {
        var open = state.Episodes.Values.ToHashSet();
        foreach (var alert in state.Alerts.Values.ToList())
        {
            if (open.Contains(alert.Id))
            {
                state.Inherited.Remove(alert.Id);
                if (IsOursOrOrphaned(alert) || alert.HasEnded)
                {
                    state.Put(alert with { ServerId = Self, ToTime = UnixTime.End });
                }
            }
            else if (IsOursOrOrphaned(alert))
            {
                Settle(state, alert, own.Alerts.GetValueOrDefault(alert.Id));
            }
        }
    }

    /// <summary>Decides on an alert that this server holds or takes over, and its rules do not have open.</summary>
    private void Settle(BoardState state, BoardAlert alert, BoardAlert? ownCopy)
    {
        var held = alert with { ServerId = Self };
        if (alert.HasEnded)
        {
            state.Put(held);
        }
        else if (ownCopy?.HasEnded == true)
        {
            state.Put(held with { ToTime = ownCopy.ToTime });
        }
        else if (state.Inherited.ContainsKey(alert.Id))
        {
            state.Put(held);
        }
        else
        {
            state.Inherit(held, Now);
        }

        if (state.Alerts[alert.Id].HasEnded)
        {
            state.Inherited.Remove(alert.Id);
        }
    }

    /// <summary>The rules may have raised an episode anew before its earlier alert was taken over.</summary>
    private static List<long> JoinInherited(BoardState state)
    {
        var dropped = new List<long>();
        var open = state.Episodes.Keys.Select(state.AlertOf).OfType<BoardAlert>().ToLookup(alert => alert.Cause);
        foreach (var inherited in state.Inherited.Keys.Select(id => state.Alerts[id]).ToList())
        {
            var raisedAnew = open[inherited.Cause].FirstOrDefault(alert => state.Alerts.ContainsKey(alert.Id));
            if (raisedAnew is not null)
            {
                state.Put(AlertCopies.Combine(inherited, raisedAnew));
                state.Replace(raisedAnew.Id, inherited.Id);
                state.Inherited.Remove(inherited.Id);
                dropped.Add(raisedAnew.Id);
            }
        }

        return dropped;
    }
}
