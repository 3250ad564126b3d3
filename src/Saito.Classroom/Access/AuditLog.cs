using Saito.Storage;
using Saito.Storage.Database;
using Saito.Storage.School;

namespace Saito.Classroom.Access;

/// <summary>Records who viewed, exported or changed what. Entries wait in memory for a moment, so that a page works while the database is unavailable.</summary>
public sealed class AuditLog(Store store, SchoolClock clock)
{
    private const int MostWaiting = 100_000;
    private const int LongestText = 1_000;

    // A live chart asks again every few seconds, and is still one look.
    private const long OneLook = 10 * UnixTime.Minute;

    private readonly Lock _gate = new();
    private readonly Lock _flushing = new();
    private readonly List<AuditEntry> _waiting = [];
    private readonly Dictionary<(string Who, string What, long Student), long> _looks = [];

    public void Record(Viewer who, string what, params IEnumerable<long> students)
    {
        lock (_gate)
        {
            if (_waiting.Count >= MostWaiting)
            {
                throw new StoreException(
                    StoreFault.Unavailable,
                    "The database is unavailable and the audit log is full, so no more can be shown."
                );
            }

            var text = what.Length > LongestText ? what[..LongestText] : what;
            _waiting.AddRange(
                students
                    .DefaultIfEmpty()
                    .Select(student => new AuditEntry
                    {
                        Time = clock.Now,
                        Who = who.Name,
                        What = text.Replace('\0', ' '),
                        StudentId = student,
                    })
            );
        }
    }

    /// <summary>Records a view, unless the same one was recorded in the last ten minutes.</summary>
    public void Look(Viewer who, string what, params IEnumerable<long> students)
    {
        lock (_gate)
        {
            if (
                students.Where(student => _looks.TryAdd((who.Name, what, student), clock.Now)).ToList() is [_, ..] fresh
            )
            {
                Record(who, what, fresh);
            }
        }
    }

    public void Flush()
    {
        lock (_flushing)
        {
            List<AuditEntry> entries;
            lock (_gate)
            {
                entries = [.. _waiting];
                _looks
                    .Where(look => clock.Now - look.Value > OneLook)
                    .ToList()
                    .ForEach(look => _looks.Remove(look.Key));
            }

            if (entries.Count > 0)
            {
                store.Audit.Add(entries);
                lock (_gate)
                {
                    _waiting.RemoveRange(0, entries.Count);
                }
            }
        }
    }

    public List<AuditEntry> Newest(long? studentId, long before, int limit)
    {
        Flush();
        return store.Audit.Newest(studentId, before, limit);
    }
}
