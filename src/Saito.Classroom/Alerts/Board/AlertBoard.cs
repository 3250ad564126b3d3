using Saito.Classroom.Access;
using Saito.Classroom.Alerts.Rules;
using Saito.Classroom.District;
using Saito.Storage;
using Saito.Storage.School;

namespace Saito.Classroom.Alerts.Board;

/// <summary>
/// The alerts on staff's screens. They live in memory, so that raising and answering one never waits for the database.
/// <see cref="Save"/> copies them there, and takes in those of other servers. One server holds each alert, and ends and escalates it.
/// </summary>
public sealed class AlertBoard
{
    private readonly School _school;
    private readonly SchoolClock _clock;
    private readonly Peers _peers;
    private readonly Lock _gate = new();
    private readonly Lock _saving = new();

    // Those that are shown or not yet saved.
    private readonly Dictionary<long, AlertRow> _rows = [];

    // The row of each episode that this server's rules have open.
    private readonly Dictionary<Guid, long> _open = [];

    // The row that was last urgent for each cause.
    private readonly Dictionary<(string Device, string Channel, AlertKind Kind, bool IsLow), long> _urgent = [];
    private AlertRow[] _shown = [];
    private bool _hasChanged;

    public AlertBoard(LiveRules rules, School school, SchoolClock clock, Peers peers)
    {
        (_school, _clock, _peers) = (school, clock, peers);
        rules.Changed += OnChanged;
    }

    /// <summary>Unanswered urgent alerts first, and of those the ones that go on. It is the same array until something changes.</summary>
    public AlertRow[] Shown
    {
        get
        {
            lock (_gate)
            {
                if (_hasChanged)
                {
                    // A device that nobody has assigned is the business of the school that hears it.
                    var open = _open.Values.ToHashSet();
                    (_hasChanged, _shown) = (
                        false,
                        [
                            .. _rows
                                .Values.Where(row =>
                                    row.IsShown && (row.StudentId != 0 || Holds(row) || open.Contains(row.Id))
                                )
                                .OrderByDescending(Calls)
                                .ThenByDescending(row => Enum.Parse<Severity>(row.Severity))
                                .ThenBy(row => row.HasEnded)
                                .ThenBy(row => row.FromTime),
                        ]
                    );
                }

                return _shown;
            }
        }
    }

    /// <summary>Whether an alert is urgent and unanswered.</summary>
    public static bool Calls(AlertRow row) => row is { Severity: nameof(Severity.Urgent), AnsweredBy: null };

    /// <summary>
    /// All staff hear of a device that nobody has assigned, as anyone might be wearing it, but not of its faults.
    /// No lesson's end would ever clear such an alert, so an answer does.
    /// </summary>
    public static bool IsFor(AlertRow row, Viewer viewer, SchoolState school) =>
        row.StudentId == 0
            ? row is { Severity: not nameof(Severity.Technical), AnsweredBy: null }
            : viewer.Person(school, row.StudentId) is not null;

    public bool Holds(AlertRow row) => row.ServerId == _peers.Self;

    public void Answer(long id, string who) =>
        Update(id, row => row.AnsweredBy is null ? row with { AnsweredBy = who, AnsweredAt = _clock.Now } : row);

    public void Update(long id, Func<AlertRow, AlertRow> change)
    {
        lock (_gate)
        {
            if (_rows.TryGetValue(id, out var row))
            {
                Put(change(row));
            }
        }
    }

    /// <summary>Brings this board and the database into line. It blocks.</summary>
    public void Save()
    {
        lock (_saving)
        {
            var stored = ReadStored();
            var running = stored.Values.All(Holds) ? [_peers.Self] : _peers.Running();
            List<AlertRow> changed,
                dropped;
            lock (_gate)
            {
                dropped = Reconcile(stored, running);
                changed = [.. _rows.Values.Where(row => row != stored.GetValueOrDefault(row.Id))];
            }

            // Those that no other server can be changing go in one transaction.
            var safe = changed.Where(row => row.Revision == 0 || _peers.Count == 0).ToDictionary(row => row.Id, Next);
            if (safe.Count + dropped.Count > 0)
            {
                _school.Tables.Write(new Changes().Save(safe.Values).Delete(dropped));
            }

            // A row that another server has changed meanwhile is merged the next time.
            foreach (
                var row in changed.Where(row =>
                    safe.ContainsKey(row.Id)
                    || _school.Tables.TrySwap(Next(row), nameof(AlertRow.Revision), row.Revision)
                )
            )
            {
                stored[row.Id] = Next(row);
                Update(row.Id, newest => newest with { Revision = row.Revision + 1 });
            }

            lock (_gate)
            {
                _rows
                    .Values.Where(row => !row.IsShown && row == stored.GetValueOrDefault(row.Id))
                    .ToList()
                    .ForEach(row => _rows.Remove(row.Id));
            }
        }
    }

    /// <summary>The alerts that fired in a range, oldest first. It blocks.</summary>
    public List<AlertRow> During(TimeRange range)
    {
        Save();
        return
        [
            .. _school
                .Tables.Newest<AlertRow>(nameof(AlertRow.FromTime), range.From, range.To - 1)
                .AsEnumerable()
                .Reverse(),
        ];
    }

    private static AlertRow Next(AlertRow row) => row with { Revision = row.Revision + 1 };

    /// <summary>The database's copies of all that is shown there or known here.</summary>
    private Dictionary<long, AlertRow> ReadStored()
    {
        var stored = _school.Tables.Where<AlertRow>(nameof(AlertRow.IsShown), 1).ToDictionary(row => row.Id);
        List<long> others;
        lock (_gate)
        {
            others =
            [
                .. _rows.Values.Where(row => row.Revision > 0 && !stored.ContainsKey(row.Id)).Select(row => row.Id),
            ];
        }

        others.Select(_school.Tables.Find<AlertRow>).OfType<AlertRow>().ToList().ForEach(row => stored[row.Id] = row);
        return stored;
    }

    /// <summary>Merges the stored rows into this board's, and returns those that the database should no longer have.</summary>
    private List<AlertRow> Reconcile(Dictionary<long, AlertRow> stored, HashSet<long> running)
    {
        var (own, open, state) = (new Dictionary<long, AlertRow>(_rows), _open.Values.ToHashSet(), _school.State);
        foreach (var row in stored.Values)
        {
            Put(AlertCopies.Merge(row, own.GetValueOrDefault(row.Id, row)));
        }

        foreach (var row in _rows.Values.ToList())
        {
            var wasDeleted = row.Revision > 0 && !stored.ContainsKey(row.Id);
            if (
                (wasDeleted && !open.Contains(row.Id))
                || (row.StudentId != 0 && state.IsLoaded && !state.People.ContainsKey(row.StudentId))
            )
            {
                Remove(row.Id);
            }
            else if (wasDeleted)
            {
                Put(row with { Revision = 0, ServerId = _peers.Self });
            }
        }

        var dropped = JoinTwins(running);
        open = [.. _open.Values];
        foreach (var row in _rows.Values.ToList())
        {
            // It is open for as long as any server's rules say so. Those of a server that has gone say nothing.
            if (Holds(row) || !running.Contains(row.ServerId) || (row.HasEnded && open.Contains(row.Id)))
            {
                var end =
                    open.Contains(row.Id) ? UnixTime.End
                    : row.HasEnded ? row.ToTime
                    : own.GetValueOrDefault(row.Id) is { HasEnded: true } seen ? seen.ToTime
                    : _clock.Now;
                Put(row with { ServerId = _peers.Self, ToTime = end });
            }
        }

        return dropped;
    }

    /// <summary>Of twins, every server picks the same one to stay. The other's holder drops it.</summary>
    private List<AlertRow> JoinTwins(HashSet<long> running)
    {
        var dropped = new List<AlertRow>();
        foreach (
            var group in _rows
                .Values.OrderBy(row => row.Revision == 0)
                .ThenBy(row => row.Id)
                .ToLookup(AlertCopies.KeyOf)
        )
        {
            foreach (var row in group.Where(row => Holds(row) || !running.Contains(row.ServerId)))
            {
                if (
                    group
                        .TakeWhile(first => first.Id != row.Id)
                        .FirstOrDefault(first => _rows.ContainsKey(first.Id) && AlertCopies.AreTwins(first, row)) is
                    { } kept
                )
                {
                    Put(AlertCopies.Merge(_rows[kept.Id], row));
                    Remove(row.Id);
                    _open
                        .Where(episode => episode.Value == row.Id)
                        .ToList()
                        .ForEach(episode => _open[episode.Key] = kept.Id);
                    dropped.AddRange(row.Revision > 0 ? [row] : []);
                }
            }
        }

        return dropped;
    }

    private void OnChanged(AlertChange change, Alert alert)
    {
        // A device's clock may run ahead, which must not put off the escalation.
        var now = _clock.Now;
        var fresh = new AlertRow
        {
            Id = SchoolRow.IdOf($"alert {alert.Id}"),
            ServerId = _peers.Self,
            Device = alert.Device,
            Channel = alert.Channel,
            StudentId = long.TryParse(alert.WearerId, out var student) ? student : 0,
            Kind = alert.Kind.ToString(),
            Severity = alert.Severity.ToString(),
            Why = alert.Why,
            Since = Math.Min(alert.Since, now),
            FromTime = Math.Min(alert.Start, now),
        };
        lock (_gate)
        {
            var known = _rows.GetValueOrDefault(_open.GetValueOrDefault(alert.Id));
            if (change != AlertChange.Ended)
            {
                var cause = (alert.Device, alert.Channel, alert.Kind, alert.Value < alert.Limit);
                var earlier = Returning(_rows.GetValueOrDefault(_urgent.GetValueOrDefault(cause)), fresh);
                if (earlier is not null)
                {
                    End(known, fresh.FromTime);
                }

                var row = earlier ?? known ?? fresh;
                if (Calls(fresh))
                {
                    _urgent[cause] = row.Id;
                }

                _open[alert.Id] = row.Id;
                Put(AlertCopies.Merge(row, fresh));
            }
            else if (_open.Remove(alert.Id))
            {
                End(known, Math.Min(alert.End ?? now, now));
            }
        }
    }

    /// <summary>An unanswered urgent alert that is urgent again within a minute goes on. A flickering sensor would otherwise bury every other alert under its own.</summary>
    private AlertRow? Returning(AlertRow? row, AlertRow fresh) =>
        row is { HasEnded: true }
        && Calls(row)
        && Calls(fresh)
        && Holds(row)
        && row.StudentId == fresh.StudentId
        && Math.Abs(fresh.FromTime - row.ToTime) <= UnixTime.Minute
            ? row with
            {
                ToTime = UnixTime.End,
            }
            : null;

    private void End(AlertRow? row, long time)
    {
        if (row is not null)
        {
            Put(row with { ToTime = time });
        }
    }

    private void Put(AlertRow row)
    {
        row = row with { IsShown = !row.HasEnded || Calls(row) };
        _hasChanged |= row != _rows.GetValueOrDefault(row.Id);
        _rows[row.Id] = row;
    }

    private void Remove(long id) => _hasChanged |= _rows.Remove(id);
}
