using Dapper;

namespace Saito.Storage.Catalog;

/// <summary>Something that was set aside instead of stored.</summary>
public sealed record Reject
{
    /// <summary>The most UTF-16 characters that a text of a reject may have.</summary>
    public const int MaxTextLength = 1024;

    public required long Time { get; init; }

    public required string Device { get; init; }

    public required string Topic { get; init; }

    public required string Payload { get; init; }

    public required string Reason { get; init; }

    /// <summary>How many values this entry stands for.</summary>
    public int Readings { get; init; } = 1;

    /// <summary>Whether <see cref="Time"/> is part of what makes this entry unique, so that it is the same in a replay.</summary>
    public bool TimeIsReceipt { get; init; } = true;
}

/// <summary>The newest rejects. One noisy device cannot push out those of the others.</summary>
public sealed class RejectTable
{
    public const int KeptPerDevice = 1_000;
    public const int Kept = 50_000;

    private const string AddSql = """
        INSERT INTO Rejects (Fingerprint, Time, DeviceHash, Device, Topic, Payload, Reason, Readings)
        SELECT @fingerprint, @Time, @hash, @Device, @Topic, @Payload, @Reason, @Readings
        WHERE NOT EXISTS (SELECT 1 FROM Rejects WHERE Fingerprint = @fingerprint)
        """;

    private const string TrimDeviceSql =
        "DELETE FROM Rejects WHERE DeviceHash = @hash AND Id < "
        + "(SELECT MIN(Id) FROM (SELECT Id FROM Rejects WHERE DeviceHash = @hash ORDER BY Id DESC"
        + Engine.Limit
        + ") AS Newest)";

    private const string TrimSql =
        "DELETE FROM Rejects WHERE Id < "
        + "(SELECT MIN(Id) FROM (SELECT Id FROM Rejects ORDER BY Id DESC"
        + Engine.Limit
        + ") AS Newest)";

    private const string Select = "SELECT Time, Device, Topic, Payload, Reason, Readings FROM Rejects";
    private const string NewestSql = Select + " ORDER BY Id DESC" + Engine.Limit;
    private const string NewestOfDeviceSql = Select + " WHERE DeviceHash = @hash ORDER BY Id DESC" + Engine.Limit;
    private const string WithIdsSql =
        "SELECT Time, Device, Topic, Payload, Reason, Readings, Id FROM Rejects ORDER BY Id";
    private const string DeleteSql = "DELETE FROM Rejects WHERE Id = @id";

    private readonly Engine _engine;

    internal RejectTable(Engine engine) => _engine = engine;

    /// <summary>Adds the rejects that are not there yet, so a replay adds nothing.</summary>
    public void Add(IReadOnlyList<Reject> rejects)
    {
        var rows = rejects.Select(reject => new
        {
            fingerprint = Names.Hash(
                $"{(reject.TimeIsReceipt ? reject.Time : 0)}\n{reject.Device}\n{reject.Topic}\n{reject.Payload}\n{reject.Reason}"
            ),
            hash = Names.Hash(reject.Device),
            reject.Time,
            reject.Device,
            reject.Topic,
            reject.Payload,
            reject.Reason,
            reject.Readings,
        });
        _engine.Write((connection, transaction) => connection.Execute(AddSql, rows, transaction));

        // Apart, as two servers that had each added rows would wait for each other's when they trim.
        var devices = rejects
            .Select(reject => reject.Device)
            .Distinct()
            .Select(device => new { hash = Names.Hash(device), limit = KeptPerDevice });
        _engine.Change(TrimDeviceSql, devices);
        _engine.Change(TrimSql, new { limit = Kept });
    }

    public List<Reject> Newest(string? device, int limit) =>
        _engine.Query<Reject>(
            device is null ? NewestSql : NewestOfDeviceSql,
            new { hash = Names.Hash(device ?? ""), limit }
        );

    /// <summary>Oldest first.</summary>
    public List<Reject> Where(Func<Reject, bool> isWanted) => Find(isWanted).ConvertAll(row => row.Reject);

    public void Delete(Func<Reject, bool> isWanted)
    {
        var ids = Find(isWanted).ConvertAll(row => new { id = row.Id });
        _engine.Write((connection, transaction) => connection.Execute(DeleteSql, ids, transaction));
    }

    private List<(Reject Reject, long Id)> Find(Func<Reject, bool> isWanted) =>
        _engine.Read(connection =>
            connection
                .Query<Reject, long, (Reject Reject, long Id)>(
                    WithIdsSql,
                    (reject, id) => (reject, id),
                    buffered: false
                )
                .Where(row => isWanted(row.Reject))
                .ToList()
        );
}
