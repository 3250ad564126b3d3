namespace Saito.Server.Mqtt;

/// <summary>Where MQTT allows wildcards.</summary>
internal static class Topics
{
    public static bool IsName(string topic) => topic.Length > 0 && !HasWildcard(topic);

    public static bool IsFilter(string filter)
    {
        foreach (var range in filter.AsSpan().Split('/'))
        {
            var level = filter.AsSpan(range);
            var isLastLevel = range.End.Value == filter.Length;
            var isValidWildcard = level is "+" || (level is "#" && isLastLevel);
            if (HasWildcard(level) && !isValidWildcard)
            {
                return false;
            }
        }

        return filter.Length > 0;
    }

    private static bool HasWildcard(ReadOnlySpan<char> text) => text.ContainsAny('+', '#');
}
