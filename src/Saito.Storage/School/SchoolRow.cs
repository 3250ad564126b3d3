using System.Buffers.Binary;
using Saito.Storage.Catalog;

namespace Saito.Storage.School;

/// <summary>A row of one of the school's small tables.</summary>
public abstract record SchoolRow
{
    private static long _lastId;

    /// <summary>A new row's id is the time in microseconds, so ids sort as the rows were made.</summary>
    public long Id { get; init; } = NextId();

    /// <summary>The id of a row that must exist only once, whichever server makes it and however often.</summary>
    public static long IdOf(FormattableString identity)
    {
        var hash = Names.Hash(FormattableString.Invariant(identity));
        return BinaryPrimitives.ReadInt64LittleEndian(hash) >>> 1;
    }

    public static long NextId()
    {
        var now = TimeProvider.System.UnixNow();
        var last = Volatile.Read(ref _lastId);
        if (now > last && Interlocked.CompareExchange(ref _lastId, now, last) == last)
        {
            return now;
        }

        return Interlocked.Increment(ref _lastId);
    }
}
