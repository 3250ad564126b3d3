using System.Data.Common;
using Dapper;

namespace Saito.Storage.Catalog;

/// <summary>Small facts that all servers on a database share.</summary>
public sealed class SettingTable
{
    private const string GetSql = "SELECT Value FROM Settings WHERE Name = @name";
    private const string UpdateSql = "UPDATE Settings SET Value = @value WHERE Name = @name";
    private const string AddSql = "INSERT INTO Settings (Name, Value) VALUES (@name, @value)";

    private readonly Engine _engine;

    internal SettingTable(Engine engine) => _engine = engine;

    public string? Get(string name) => _engine.Query<string>(GetSql, new { name }).SingleOrDefault();

    public void Set(string name, string value) =>
        _engine.Write((connection, transaction) => Set(name, value, connection, transaction));

    internal static void Set(string name, string value, DbConnection connection, DbTransaction transaction)
    {
        var updated = connection.Execute(UpdateSql, new { name, value }, transaction);
        if (updated <= 0)
        {
            connection.Execute(AddSql, new { name, value }, transaction);
        }
    }
}
