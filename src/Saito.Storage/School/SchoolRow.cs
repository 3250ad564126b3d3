using System.Buffers.Binary;
using Saito.Storage.Catalog;

namespace Saito.Storage.School;

/// <summary>A row of one of the school's small tables. Its settable properties are the table's columns.</summary>
public abstract record SchoolRow
{
    private static long _lastId;

    /// <summary>A new row's id is the time in microseconds, so ids sort as the rows were made and need no round trip.</summary>
    public long Id { get; init; } = NextId();

    /// <summary>The id of a row that must exist only once, whichever server makes it and however often it tries.</summary>
    public static long IdOf(FormattableString identity) =>
        BinaryPrimitives.ReadInt64LittleEndian(Names.Hash(FormattableString.Invariant(identity))) >>> 1;

    public static long NextId()
    {
        var now = TimeProvider.System.UnixNow();
        var last = Volatile.Read(ref _lastId);
        return now > last && Interlocked.CompareExchange(ref _lastId, now, last) == last
            ? now
            : Interlocked.Increment(ref _lastId);
    }
}
