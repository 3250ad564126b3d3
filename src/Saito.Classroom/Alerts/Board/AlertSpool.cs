using Saito.Classroom.Spooling;
using Saito.Storage;
using Saito.Storage.School;

namespace Saito.Classroom.Alerts.Board;

/// <summary>
/// Keeps a copy of the board on the local disk, so that alerts and their answers survive a crash while the database
/// is unavailable. Its calls block.
/// </summary>
public sealed class AlertSpool(AlertBoard board, StoreOptions options)
{
    // Changes are appended. After this many, the file is written anew without the copies that they replaced.
    private const int MaxAppendedAlerts = 500;

    private readonly SpoolFile<Entry> _file = new(Path.Combine(options.DataFolder, "alerts.v1.spool"));
    private readonly Lock _gate = new();
    private Dictionary<long, BoardAlert> _spooled = [];
    private int _appendedAlerts = MaxAppendedAlerts;

    /// <summary>Puts back on the board what it had when the server last stopped.</summary>
    public void Recover()
    {
        lock (_gate)
        {
            var newest = _file.Read().GroupBy(entry => entry.Alert.Id, (_, copies) => copies.Last());
            foreach (var entry in newest)
            {
                board.Restore(entry.Alert.ToAlert(), entry.IsOwn);
            }
        }
    }

    /// <summary>Returns once the disk has the board as it is now.</summary>
    public void Write()
    {
        lock (_gate)
        {
            var alerts = board.All().ToDictionary(alert => alert.Id);
            var hasLostAny = !_spooled.Keys.All(alerts.ContainsKey);
            if (hasLostAny || _appendedAlerts >= MaxAppendedAlerts)
            {
                _file.Replace(alerts.Values.Select(ToEntry));
                _appendedAlerts = 0;
            }
            else
            {
                var changed = alerts.Values.Where(alert => alert != _spooled.GetValueOrDefault(alert.Id)).ToList();
                _appendedAlerts += changed.Count;
                _file.Append(changed.Select(ToEntry));
            }

            _spooled = alerts;
        }
    }

    /// <summary>As <see cref="Write"/>, but it leaves a failure of the disk for the next write to report.</summary>
    public void TryWrite()
    {
        try
        {
            Write();
        }
        catch (Exception error) when (Pipeline.Disk.IsFailure(error))
        {
            // The board has the change, and the database may still take it.
        }
    }

    private Entry ToEntry(BoardAlert alert) => new(alert.ToRow(), board.Holds(alert));

    private sealed record Entry(AlertRow Alert, bool IsOwn);
}
