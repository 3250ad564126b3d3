using Saito.Pipeline.Ingest;
using Saito.Server.Configuration;

namespace Saito.Server.Hub;

/// <summary>Sorts the topic filters by what becomes of their messages.</summary>
internal static class HubFilters
{
    private const string Share = "$share/";
    private const string Discovery = "homeassistant/";

    /// <param name="topics">The setting HubTopics.</param>
    /// <param name="watch">The setting HubWatch. Without it, all that is shared is also watched whole.</param>
    public static ILookup<IntakeUse, string> From(string topics, string? watch)
    {
        var stored = Parse("--hub-topics", topics);
        var shared = stored.Where(IsShared).Select(filter => filter.Split('/', 3)[2]).ToList();
        if (watch is not null && shared.Count == 0)
        {
            throw new UserException(
                "--hub-watch goes with a shared filter in --hub-topics, such as \"$share/saito/saito/#\". Saito watches all other filters anyway."
            );
        }

        // Every member needs the units that devices announce, and a shared filter would give each announcement to one.
        var announcements = shared
            .Where(filter => filter == "#" || filter.StartsWith(Discovery, StringComparison.Ordinal))
            .Select(filter => filter == "#" ? $"{Discovery}#" : filter);
        var watched = watch is null
            ? shared
            :
            [
                .. watch.Equals("off", StringComparison.OrdinalIgnoreCase) ? [] : Parse("--hub-watch", watch),
                .. announcements,
            ];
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
            .ToLookup(one => one.Use, one => one.Filter);
    }

    private static bool IsShared(string filter) => filter.StartsWith(Share, StringComparison.Ordinal);

    private static string[] Parse(string option, string text) =>
        text.Split(',', StringSplitOptions.TrimEntries | StringSplitOptions.RemoveEmptyEntries) is [_, ..] filters
        && Array.TrueForAll(filters, IsFilter)
            ? filters
            : throw new UserException(
                $"{option} takes topic filters with commas between them, such as \"saito/#,tele/+/SENSOR\" or \"$share/GROUP/saito/#\", and not \"{text}\"."
            );

    private static bool IsFilter(string filter) =>
        filter.Split('/') is var levels
        && !levels.SkipLast(1).Contains("#")
        && !levels.Any(level => level.Length > 1 && level.AsSpan().ContainsAny('+', '#'))
        && (!IsShared(filter) || levels is [_, not ("" or "+"), not "", ..]);
}
