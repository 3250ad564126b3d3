using System.Runtime.InteropServices;

namespace Saito.Storage.Embedded;

/// <summary>
/// The SQLite calls that are made for every row. The package's own bindings count references to the handle each time,
/// which costs more than the call.
/// </summary>
internal static unsafe partial class SqliteNative
{
    private const string Library = "e_sqlite3";

    [LibraryImport(Library, EntryPoint = "sqlite3_bind_int64")]
    [SuppressGCTransition]
    public static partial int BindInteger(nint statement, int index, long value);

    [LibraryImport(Library, EntryPoint = "sqlite3_bind_double")]
    [SuppressGCTransition]
    public static partial int BindDouble(nint statement, int index, double value);

    [LibraryImport(Library, EntryPoint = "sqlite3_bind_blob")]
    public static partial int BindBlob(nint statement, int index, byte* value, int length, nint destructor);

    [LibraryImport(Library, EntryPoint = "sqlite3_step")]
    public static partial int Step(nint statement);

    [LibraryImport(Library, EntryPoint = "sqlite3_column_int64")]
    [SuppressGCTransition]
    public static partial long ColumnInteger(nint statement, int column);

    [LibraryImport(Library, EntryPoint = "sqlite3_column_double")]
    [SuppressGCTransition]
    public static partial double ColumnDouble(nint statement, int column);

    // A whole number takes 0 to 4 bytes as an integer instead of 8, and reads back as the same double.
    public static int BindNumber(nint statement, int index, double value)
    {
        // Bits are compared so that -0.0 stays a double.
        var isWhole = BitConverter.DoubleToInt64Bits((int)value) == BitConverter.DoubleToInt64Bits(value);
        return isWhole ? BindInteger(statement, index, (int)value) : BindDouble(statement, index, value);
    }
}
