using System.Threading.Channels;
using Saito.Storage;

namespace Saito.Classroom.Alerts.Rules.Movement;

/// <summary>
/// What all of one student's devices share about their movement. Any thread may call any member. Times are the
/// server's, because each device has a clock of its own.
/// </summary>
public sealed class StudentMovement
{
    private const long SignLife = UnixTime.Minute;

    // Long enough for a band that sends five seconds at a time.
    private const long MarkLife = 6 * UnixTime.Second;
    private const int MostUnsavedBouts = 32;

    private readonly Channel<ShakingBout> _unsavedBouts = Channel.CreateBounded<ShakingBout>(
        new BoundedChannelOptions(MostUnsavedBouts) { FullMode = BoundedChannelFullMode.DropWrite }
    );
    private volatile UsualMovement _usual = UsualMovement.None;
    private long _heartLeaptAt;
    private long _leftPlaceAt;
    private long _rhythmicAt;

    public UsualMovement Usual
    {
        get => _usual;
        set => _usual = value;
    }

    /// <summary>
    /// Bouts from lessons that have yet to be stored. When it is full, later ones are not learned from.
    /// </summary>
    internal ChannelReader<ShakingBout> UnsavedBouts => _unsavedBouts.Reader;

    public bool IsRhythmic(long now) => IsRecent(ref _rhythmicAt, now, MarkLife);

    internal bool HasHeartLeapt(long now) => IsRecent(ref _heartLeaptAt, now, SignLife);

    internal bool HasLeftPlace(long now) => IsRecent(ref _leftPlaceAt, now, SignLife);

    internal void NoteRhythm(long now) => Volatile.Write(ref _rhythmicAt, now);

    internal void NoteHeartLeap(long now) => Volatile.Write(ref _heartLeaptAt, now);

    internal void NoteLeftPlace(long now) => Volatile.Write(ref _leftPlaceAt, now);

    internal void NoteBout(ShakingBout bout) => _unsavedBouts.Writer.TryWrite(bout);

    private static bool IsRecent(ref long time, long now, long life) => Math.Abs(now - Volatile.Read(ref time)) <= life;
}
