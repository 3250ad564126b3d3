using Saito.Storage.School;

namespace Saito.Classroom.District;

/// <summary>
/// The other servers on this database, and the lessons that they watch. Servers never talk to each other, and no server leads.
/// Silence is counted in rounds that reached the database, so neither an outage nor a wrong clock makes a server look dead.
/// </summary>
public sealed class Peers(School school)
{
    public const int SilentRounds = 20;

    private readonly Lock _heartbeatGate = new();
    private Dictionary<long, (long Beat, long Round)> _lastHeard = [];
    private volatile HashSet<long> _watched = [];
    private long _round;
    private bool _hasLeft;

    public long Self { get; } = SchoolRow.IdOf($"server {Guid.NewGuid()}");

    /// <summary>The running lessons of which this server has had a reading.</summary>
    public IReadOnlySet<long> OwnLessons { get; set; } = new HashSet<long>();

    public int Count => _lastHeard.Count;

    /// <summary>Whether another server gets a lesson's readings, as of the last round.</summary>
    public bool Watch(long lessonId) => _watched.Contains(lessonId);

    /// <summary>This server and all that have not left or fallen silent. It blocks.</summary>
    public HashSet<long> Running() => [Self, .. school.Tables.All<ServerRow>().Select(server => server.Id)];

    /// <summary>One round: says that this server runs and which lessons it watches, and strikes off the silent ones. It blocks.</summary>
    public void Heartbeat()
    {
        lock (_heartbeatGate)
        {
            if (_hasLeft)
            {
                return;
            }

            // In this order, the server of every watch is among those read, unless it has gone.
            var watches = school.Tables.All<WatchRow>();
            var others = school.Tables.All<ServerRow>().FindAll(server => server.Id != Self);
            var heard = others.ToDictionary(
                server => server.Id,
                server =>
                    _lastHeard.TryGetValue(server.Id, out var last) && last.Beat == server.Beat
                        ? last
                        : (server.Beat, Round: _round)
            );
            var silent = others.FindAll(server => _round - heard[server.Id].Round >= SilentRounds);
            silent.ForEach(server => heard.Remove(server.Id));

            var own = OwnLessons
                .Select(lesson => new WatchRow
                {
                    Id = SchoolRow.IdOf($"watch {Self} {lesson}"),
                    ServerId = Self,
                    LessonId = lesson,
                })
                .ToList();
            var theirs = watches.FindAll(watch => heard.ContainsKey(watch.ServerId));
            school.Tables.Write(
                new Changes()
                    .Save(new ServerRow { Id = Self, Beat = _round })
                    .Delete(silent)
                    .Add(own.Except(watches))
                    .Delete(watches.Except(own).Except(theirs))
            );
            (_lastHeard, _watched) = (heard, [.. theirs.Select(watch => watch.LessonId)]);
            _round++;
        }
    }

    /// <summary>Lets the others take over at once. It blocks.</summary>
    public void Leave()
    {
        lock (_heartbeatGate)
        {
            _hasLeft = true;
            school.Tables.Write(new Changes().Delete(new ServerRow { Id = Self, Beat = _round }));
        }
    }
}
