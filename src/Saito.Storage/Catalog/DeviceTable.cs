namespace Saito.Storage.Catalog;

/// <summary>A stored device. One without a token hash is revoked, or known only through a gateway.</summary>
public sealed record DeviceRow
{
    public required string Name { get; init; }

    public byte[]? TokenHash { get; init; }

    public bool Gateway { get; init; }

    /// <summary>The admin's own names for its channels, as JSON.</summary>
    public string? Mappings { get; init; }
}

public sealed class DeviceTable
{
    internal const string AddSql = """
        INSERT INTO Devices (Name, NameHash, TokenHash, Gateway, Revision)
        SELECT @name, @hash, @tokenHash, @gateway, 1 WHERE NOT EXISTS (SELECT 1 FROM Devices WHERE NameHash = @hash)
        """;

    private const string SetTokenSql =
        "UPDATE Devices SET TokenHash = @tokenHash, Revision = Revision + 1 WHERE NameHash = @hash";
    private const string SetMappingsSql =
        "UPDATE Devices SET Mappings = @mappings, Revision = Revision + 1 WHERE NameHash = @hash";
    private const string AllSql = "SELECT Name, TokenHash, Gateway, Mappings FROM Devices";
    private const string RevisionSql = "SELECT COALESCE(SUM(Revision), 0) FROM Devices";

    private readonly Engine _engine;

    internal DeviceTable(Engine engine) => _engine = engine;

    /// <summary>Adds a device, unless the name is taken.</summary>
    public bool TryAdd(string name, byte[]? tokenHash, bool gateway) =>
        _engine.Change(
            AddSql,
            new
            {
                name,
                hash = Names.Hash(name),
                tokenHash,
                gateway,
            }
        );

    /// <summary>Replaces or removes the token of a device, if there is one by that name.</summary>
    public bool TrySetToken(string name, byte[]? tokenHash) =>
        _engine.Change(SetTokenSql, new { hash = Names.Hash(name), tokenHash });

    /// <summary>Adds the device if its first readings have not been stored yet.</summary>
    public void SetMappings(string name, string? mappings)
    {
        TryAdd(name, null, gateway: false);
        _engine.Change(SetMappingsSql, new { hash = Names.Hash(name), mappings });
    }

    public List<DeviceRow> All() => _engine.Query<DeviceRow>(AllSql);

    /// <summary>A number that rises with every change to a device, by any server.</summary>
    public long Revision() => _engine.Query<long>(RevisionSql)[0];
}
