namespace Saito.Storage.SqlServer;

/// <summary>An admin's text as T-SQL, for the statements that take no parameters.</summary>
internal static class Quote
{
    public static string Name(string name) => $"[{name.Replace("]", "]]", StringComparison.Ordinal)}]";

    public static string Text(string text) => $"N'{text.Replace("'", "''", StringComparison.Ordinal)}'";

    /// <summary>The specification of a database file that grows in fixed steps.</summary>
    public static string File(string name, string folder, string extension)
    {
        // The folder is on SQL Server's host, whose operating system may differ from this one.
        var separator = folder.StartsWith('/') ? '/' : '\\';
        var path = folder.TrimEnd('/', '\\') + separator + name + extension;

        // A file on a network share may not be given a size or a growth.
        var sizes = folder.StartsWith(@"\\", StringComparison.Ordinal) ? "" : ", SIZE = 256MB, FILEGROWTH = 256MB";
        return $"(NAME = {Text(name)}, FILENAME = {Text(path)}{sizes})";
    }
}
