namespace Saito.Storage.Embedded;

/// <summary>The SQL by which the views join a series <c>s</c> to its readings <c>r</c>, for either key.</summary>
internal static class ViewJoins
{
    private const string MicrosecondsPerDay = "86400000000";

    // GUIDs begin with the day, so each day that has rows is found by one seek.
    private const string Days = $"""
        WITH RECURSIVE Days (Day) AS (
            SELECT -1
            UNION ALL
            SELECT (
                SELECT Time / {MicrosecondsPerDay} FROM Readings
                WHERE Id >= unhex(printf('%06x', Day + 1)) ORDER BY Id LIMIT 1)
            FROM Days WHERE Day IS NOT NULL)
        SELECT Day, Day * {MicrosecondsPerDay} AS Start FROM Days WHERE Day >= 0
        """;

    public static Dictionary<string, string> AddTo(Dictionary<string, string> variables, KeyKind key) =>
        new(variables)
        {
            ["allReadings"] = Join(key, "0", $"{UnixTime.End}"),
            ["assignedReadings"] = Join(key, "a.FromTime", "a.ToTime"),
        };

    private static string Join(KeyKind key, string from, string to)
    {
        if (key == KeyKind.Natural)
        {
            return "CROSS JOIN Readings r ON r.DeviceId = s.DeviceId AND r.ChannelId = s.ChannelId "
                + $"AND r.Time >= {from} AND r.Time < {to}";
        }

        var firstId = GuidAt($"max({from} - y.Start, 0)");
        var endId = GuidAt($"min({to} - y.Start, {MicrosecondsPerDay})");
        return $"CROSS JOIN ({Days}) y ON y.Start < {to} AND y.Start + {MicrosecondsPerDay} > {from}\n"
            + $"CROSS JOIN Readings r ON r.Id >= {firstId} AND r.Id < {endId}";
    }

    /// <summary>Builds the same bytes as <c>ReadingGuid</c>, for series <c>s</c> on day <c>y</c>.</summary>
    private static string GuidAt(string microsecondOfDay) =>
        $"unhex(printf('%06x%08x%08x%010x', y.Day, s.DeviceId, s.ChannelId, {microsecondOfDay}))";
}
