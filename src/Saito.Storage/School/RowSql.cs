using System.Collections.Concurrent;
using System.ComponentModel.DataAnnotations.Schema;
using System.Reflection;

namespace Saito.Storage.School;

/// <summary>The statements of one type of row, made from its properties.</summary>
internal sealed class RowSql
{
    private static readonly ConcurrentDictionary<Type, RowSql> Known = [];

    private readonly string _table;
    private readonly string _update;
    private readonly string[] _columns;

    private RowSql(Type type)
    {
        _table = type.GetCustomAttribute<TableAttribute>()!.Name;
        _columns = [.. type.GetProperties().Where(property => property.CanWrite).Select(property => property.Name)];
        _update =
            $"UPDATE {_table} SET {string.Join(", ", _columns.Where(column => column != "Id").Select(column => $"{column} = @{column}"))} WHERE Id = @Id";
        Add =
            $"INSERT INTO {_table} ({string.Join(", ", _columns)}) SELECT @{string.Join(", @", _columns)} WHERE NOT EXISTS (SELECT 1 FROM {_table} WHERE Id = @Id)";
        Save = $"{_update}; {Add}";
        Delete = $"DELETE FROM {_table} WHERE Id = @Id";
    }

    public string Add { get; }

    public string Save { get; }

    public string Delete { get; }

    public static RowSql Of(Type type) => Known.GetOrAdd(type, known => new RowSql(known));

    public string Between(string column) =>
        $"SELECT * FROM {_table} WHERE {Column(column)} >= @first AND {column} <= @last ORDER BY {column} DESC{(column == "Id" ? "" : ", Id DESC")}{Engine.Limit}";

    public string Swap(string column) => $"{_update} AND {Column(column)} = @expected";

    private string Column(string name) =>
        _columns.Contains(name) ? name : throw new ArgumentException($"{_table} has no column {name}.", nameof(name));
}
