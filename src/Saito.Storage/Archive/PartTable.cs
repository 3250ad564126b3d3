using Dapper;

namespace Saito.Storage.Archive;

/// <summary>
/// The index of the archive's text files. It finds a series' blocks in one seek, and shows when a file is missing.
/// </summary>
public sealed class PartTable
{
    private const string AddPartSql = """
        INSERT INTO ArchiveParts
            (Name, DayStart, Frames, Samples, FileBytes, TableBytes, JobId, Rewritten, TableState, TableStateAt)
        VALUES (
            @Name, @DayStart, @Frames, @Samples, @FileBytes, @TableBytes, @JobId, @Rewritten,
            @TableState, @TableStateAt)
        """;

    private const string AddBlockSql = """
        INSERT INTO ArchiveBlocks (DeviceId, ChannelId, Frames, FirstTime, LastTime, Samples, Part, StartByte, Bytes)
        VALUES (@DeviceId, @ChannelId, @Frames, @FirstTime, @LastTime, @Samples, @Part, @StartByte, @Bytes)
        """;

    private const string RemoveSql =
        "DELETE FROM ArchiveBlocks WHERE Part = @Name; DELETE FROM ArchiveParts WHERE Name = @Name";
    private const string AllSql = "SELECT * FROM ArchiveParts ORDER BY Name";
    private const string FindSql = "SELECT * FROM ArchiveParts WHERE Name = @name";
    private const string InTableSql = "SELECT * FROM ArchiveParts WHERE TableState <> 0 ORDER BY TableStateAt, Name";
    private const string SetStateSql =
        "UPDATE ArchiveParts SET TableState = @state, TableStateAt = @now WHERE Name = @name";
    private const string BlocksOfPartSql = "SELECT * FROM ArchiveBlocks WHERE Part = @name ORDER BY StartByte";

    // A block lies within one day, which bounds the seek from below.
    private const string BlocksOfSeriesSql = """
        SELECT * FROM ArchiveBlocks
        WHERE DeviceId = @Device AND ChannelId = @Channel AND Frames = @frames
            AND FirstTime >= @firstDay AND FirstTime < @To AND LastTime >= @From
        ORDER BY FirstTime
        """;

    private readonly Engine _engine;

    internal PartTable(Engine engine) => _engine = engine;

    /// <summary>Adds a part, or replaces the one of that name.</summary>
    public void Save(Part part, IEnumerable<Block> blocks) =>
        _engine.Write(
            (connection, transaction) =>
            {
                connection.Execute(RemoveSql, part, transaction);
                connection.Execute(AddPartSql, part, transaction);
                connection.Execute(AddBlockSql, blocks, transaction);
            }
        );

    public List<Part> All() => _engine.Query<Part>(AllSql);

    public Part? Find(string name) => _engine.Query<Part>(FindSql, new { name }).SingleOrDefault();

    /// <summary>The parts that have, or may have, rows in the archive table, those loaded earliest first.</summary>
    public List<Part> InTable() => _engine.Query<Part>(InTableSql);

    public void SetState(string name, TableState state, long now) =>
        _engine.Change(
            SetStateSql,
            new
            {
                name,
                state,
                now,
            }
        );

    public List<Block> Blocks(string name) => _engine.Query<Block>(BlocksOfPartSql, new { name });

    /// <summary>The blocks that may hold samples of a range, by their first time.</summary>
    public List<Block> Blocks(SeriesKey series, bool frames, TimeRange range) =>
        _engine.Query<Block>(
            BlocksOfSeriesSql,
            new
            {
                series.Device,
                series.Channel,
                frames,
                firstDay = UnixTime.StartOfDay(range.From),
                range.From,
                range.To,
            }
        );
}
