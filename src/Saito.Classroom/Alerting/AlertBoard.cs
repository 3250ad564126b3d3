using Saito.Classroom.Access;
using Saito.Classroom.Alerts;
using Saito.Storage;
using Saito.Storage.School;

namespace Saito.Classroom.Alerting;

/// <summary>
/// The alerts on staff's screens. They live in memory, so that raising and answering one never waits for the database,
/// and <see cref="Save"/> copies them there.
/// </summary>
public sealed class AlertBoard
{
    private readonly School _school;
    private readonly SchoolClock _clock;
    private readonly Lock _gate = new();
    private readonly Lock _saving = new();
    private readonly Dictionary<long, AlertRow> _shown = [];
    private readonly Dictionary<long, AlertRow> _unsaved = [];
    private volatile AlertRow[]? _sorted;
    private bool _isLoaded;

    public AlertBoard(LiveRules rules, School school, SchoolClock clock)
    {
        (_school, _clock) = (school, clock);
        rules.Changed += OnChanged;
    }

    /// <summary>Unanswered urgent alerts first. It is the same array until something changes.</summary>
    public AlertRow[] Shown
    {
        get
        {
            lock (_gate)
            {
                return _sorted ??= [.. _shown.Values.OrderByDescending(Calls).ThenByDescending(row => Enum.Parse<Severity>(row.Severity)).ThenBy(row => row.FromTime)];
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
        row.StudentId == 0 ? row is { Severity: not nameof(Severity.Technical), AnsweredBy: null } : viewer.Person(school, row.StudentId) is not null;

    public void Answer(long id, string who) => Update(id, row => row.AnsweredBy is null ? row with { AnsweredBy = who, AnsweredAt = _clock.Now } : row);

    public void Update(long id, Func<AlertRow, AlertRow> change)
    {
        lock (_gate)
        {
            if (_shown.TryGetValue(id, out var row))
            {
                Put(change(row));
            }
        }
    }

    /// <summary>Brings back what the last run left on the screens, the first time, and writes what has changed. It blocks.</summary>
    public void Save()
    {
        lock (_saving)
        {
            // The rules begin afresh, and will raise again whatever still goes on.
            var left = _isLoaded ? [] : _school.Tables.Where<AlertRow>(nameof(AlertRow.IsShown), 1);
            List<AlertRow> rows;
            lock (_gate)
            {
                left.ForEach(row => Put(row with { ToTime = Math.Min(row.ToTime, _clock.Now) }));
                (_isLoaded, rows) = (true, [.. _unsaved.Values]);
            }

            if (rows.Count > 0)
            {
                _school.Tables.Write(new Changes().Save(rows));
                lock (_gate)
                {
                    rows.ForEach(row => _ = _unsaved[row.Id] == row && _unsaved.Remove(row.Id));
                }
            }
        }
    }

    /// <summary>The alerts that fired in a range, oldest first. It blocks.</summary>
    public List<AlertRow> During(TimeRange range)
    {
        Save();
        return [.. _school.Tables.Newest<AlertRow>(nameof(AlertRow.FromTime), range.From, range.To - 1).AsEnumerable().Reverse()];
    }

    private void OnChanged(AlertChange change, Alert alert)
    {
        var fresh = new AlertRow
        {
            Id = SchoolRow.IdOf($"alert {alert.Id}"),
            Device = alert.Device,
            StudentId = long.TryParse(alert.WearerId, out var student) ? student : 0,
            Kind = alert.Kind.ToString(),
            Severity = alert.Severity.ToString(),
            Why = alert.Why,
            Since = alert.Since,
            FromTime = alert.Start,
        };
        lock (_gate)
        {
            // An alert that has become worse needs a new answer.
            Put(change == AlertChange.Ended ? _shown.GetValueOrDefault(fresh.Id, fresh) with { ToTime = alert.End ?? _clock.Now } : fresh);
        }
    }

    private void Put(AlertRow row)
    {
        _unsaved[row.Id] = _shown[row.Id] = row = row with { IsShown = !row.HasEnded || Calls(row) };
        _ = row.IsShown || _shown.Remove(row.Id);
        _sorted = null;
    }
}
