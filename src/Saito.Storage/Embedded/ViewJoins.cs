namespace Saito.Storage.Embedded;

/// <summary>How the views get from a series <c>s</c> to its readings <c>r</c> by the table's key, whichever that is.</summary>
internal static class ViewJoins
{
    private const string Day = "86400000000";

    // GUIDs begin with the day, so each day that has rows is found by one seek.
    private const string Days = $"""
        WITH RECURSIVE Days (Day) AS (
            SELECT -1
            UNION ALL
            SELECT (SELECT Time / {Day} FROM Readings WHERE Id >= unhex(printf('%06x', Day + 1)) ORDER BY Id LIMIT 1) FROM Days WHERE Day IS NOT NULL)
        SELECT Day, Day * {Day} AS Start FROM Days WHERE Day >= 0
        """;

    public static Dictionary<string, string> AddTo(Dictionary<string, string> variables, KeyKind key) =>
        new(variables)
        {
            ["allReadings"] = Join(key, "0", $"{UnixTime.End}"),
            ["assignedReadings"] = Join(key, "a.FromTime", "a.ToTime"),
        };

    private static string Join(KeyKind key, string from, string to) =>
        key == KeyKind.Natural
            ? $"CROSS JOIN Readings r ON r.DeviceId = s.DeviceId AND r.ChannelId = s.ChannelId AND r.Time >= {from} AND r.Time < {to}"
            : $"CROSS JOIN ({Days}) y ON y.Start < {to} AND y.Start + {Day} > {from}\n"
                + $"CROSS JOIN Readings r ON r.Id >= {Guid($"max({from} - y.Start, 0)")} AND r.Id < {Guid($"min({to} - y.Start, {Day})")}";

    private static string Guid(string ofDay) =>
        $"unhex(printf('%06x%08x%08x%010x', y.Day, s.DeviceId, s.ChannelId, {ofDay}))";
}
