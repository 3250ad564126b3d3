using Dapper;

namespace Saito.Storage.Catalog;

public readonly record struct SeriesName(string Device, string Channel);

public sealed record StoredSeries(SeriesName Name, SeriesKey Key);

/// <summary>Gives ids to device and channel names, and knows which device has which channels.</summary>
public sealed class SeriesTable
{
    private const string DeviceIdSql = "SELECT Id FROM Devices WHERE NameHash = @hash";
    private const string ChannelIdSql = "SELECT Id FROM Channels WHERE NameHash = @hash";
    private const string AddChannelSql = "INSERT INTO Channels (Name, NameHash) VALUES (@name, @hash)";

    private const string AddSql = """
        INSERT INTO Series (DeviceId, ChannelId)
        SELECT @device, c.Id FROM Channels c WHERE c.Id IN @channels AND NOT EXISTS (SELECT 1 FROM Series WHERE DeviceId = @device AND ChannelId = c.Id)
        """;

    private const string AllSql = """
        SELECT d.Name AS Device, c.Name AS Channel, s.DeviceId, s.ChannelId
        FROM Series s JOIN Devices d ON d.Id = s.DeviceId JOIN Channels c ON c.Id = s.ChannelId
        """;

    private const string OfDeviceSql = AllSql + " WHERE d.NameHash = @hash";

    private readonly Engine _engine;

    internal SeriesTable(Engine engine) => _engine = engine;

    /// <summary>Returns the key of each series, adding the devices and channels that are new.</summary>
    public SeriesKey[] Resolve(IReadOnlyList<SeriesName> names)
    {
        var keys = new SeriesKey[names.Count];
        _engine.Write(
            (connection, transaction) =>
            {
                Dictionary<string, int> devices = [],
                    channels = [];
                for (var i = 0; i < names.Count; i++)
                {
                    keys[i] = new SeriesKey(
                        Id(devices, names[i].Device, DeviceIdSql, DeviceTable.AddSql),
                        Id(channels, names[i].Channel, ChannelIdSql, AddChannelSql)
                    );
                }

                foreach (var device in keys.GroupBy(key => key.Device, key => key.Channel))
                {
                    connection.Execute(AddSql, new { device = device.Key, channels = device.ToArray() }, transaction);
                }

                int Id(Dictionary<string, int> known, string name, string findSql, string addSql)
                {
                    if (!known.TryGetValue(name, out var id))
                    {
                        var row = new
                        {
                            name,
                            hash = Names.Hash(name),
                            tokenHash = (byte[]?)null,
                            gateway = false,
                        };
                        known[name] = id = connection.ExecuteScalar<int?>(findSql, row, transaction) ?? Add();

                        int Add()
                        {
                            connection.Execute(addSql, row, transaction);
                            return connection.ExecuteScalar<int>(findSql, row, transaction);
                        }
                    }

                    return id;
                }
            }
        );
        return keys;
    }

    /// <summary>The series of a device, of a channel, of both or of all, in the order of their names.</summary>
    public List<StoredSeries> Find(string? device = null, string? channel = null) =>
        [
            .. _engine
                .Query<(string Device, string Channel, int DeviceId, int ChannelId)>(
                    device is null ? AllSql : OfDeviceSql,
                    new { hash = Names.Hash(device ?? "") }
                )
                .Where(row => channel is null || row.Channel == channel)
                .OrderBy(row => row.Device, StringComparer.Ordinal)
                .ThenBy(row => row.Channel, StringComparer.Ordinal)
                .Select(row => new StoredSeries(new(row.Device, row.Channel), new(row.DeviceId, row.ChannelId))),
        ];
}
