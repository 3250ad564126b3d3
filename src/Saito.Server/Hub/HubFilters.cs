using Saito.Pipeline.Ingest;
using Saito.Server.Configuration;

namespace Saito.Server.Hub;

/// <summary>Sorts the topic filters by what becomes of their messages.</summary>
internal static class HubFilters
{
    private const string SharePrefix = "$share/";
    private const string DiscoveryPrefix = "homeassistant/";

    /// <param name="topics">The setting HubTopics.</param>
    /// <param name="watch">The setting HubWatch. Without it, each shared filter is also watched in full.</param>
    public static ILookup<IntakeUse, string> From(string topics, string? watch)
    {
        var stored = Parse("--hub-topics", topics);
        var shared = stored.Where(IsShared).Select(filter => filter.Split('/', 3)[2]).ToList();
        if (watch is not null && shared.Count == 0)
        {
            throw new UserException(
                "--hub-watch goes with a shared filter in --hub-topics, such as \"$share/saito/saito/#\". "
                    + "Saito watches all other filters anyway."
            );
        }

        var watched = watch is null ? shared : WatchedFilters(watch, shared);
        if (watched.Exists(IsShared))
        {
            throw new UserException(
                "--hub-watch cannot be shared, as alerts need all of a student's readings. Leave out $share/GROUP/."
            );
        }

        return stored
            .Select(filter => (Use: IsShared(filter) ? IntakeUse.Share : IntakeUse.Whole, Filter: filter))
            .Concat(watched.Select(filter => (Use: IntakeUse.Watch, Filter: filter)))
            .Distinct()
            .ToLookup(entry => entry.Use, entry => entry.Filter);
    }

    private static bool IsShared(string filter) => filter.StartsWith(SharePrefix, StringComparison.Ordinal);

    private static List<string> WatchedFilters(string watch, List<string> shared)
    {
        var isOff = watch.Equals("off", StringComparison.OrdinalIgnoreCase);
        List<string> watched = isOff ? [] : [.. Parse("--hub-watch", watch)];

        // Every server needs the units that devices announce, and a shared filter gives each announcement to only one.
        foreach (var filter in shared)
        {
            if (filter == "#")
            {
                watched.Add($"{DiscoveryPrefix}#");
            }
            else if (filter.StartsWith(DiscoveryPrefix, StringComparison.Ordinal))
            {
                watched.Add(filter);
            }
        }

        return watched;
    }

    private static string[] Parse(string option, string text)
    {
        var filters = text.Split(',', StringSplitOptions.TrimEntries | StringSplitOptions.RemoveEmptyEntries);
        if (filters.Length == 0 || !filters.All(IsFilter))
        {
            throw new UserException(
                $"{option} takes topic filters with commas between them, "
                    + $"such as \"saito/#,tele/+/SENSOR\" or \"$share/GROUP/saito/#\", and not \"{text}\"."
            );
        }

        return filters;
    }

    private static bool IsFilter(string filter)
    {
        var levels = filter.Split('/');
        var hasEarlyHash = levels.SkipLast(1).Contains("#");
        var hasWildcardInsideLevel = levels.Any(level => level.Length > 1 && level.AsSpan().ContainsAny('+', '#'));
        if (hasEarlyHash || hasWildcardInsideLevel)
        {
            return false;
        }

        // A shared filter has the form $share/GROUP/FILTER.
        var hasGroupAndTopic = levels.Length >= 3 && levels[1] is not ("" or "+") && levels[2].Length > 0;
        return !IsShared(filter) || hasGroupAndTopic;
    }
}
