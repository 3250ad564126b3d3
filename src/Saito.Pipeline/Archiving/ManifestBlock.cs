using System.Text.Json.Serialization;
using Saito.Storage;
using Saito.Storage.Catalog;

namespace Saito.Pipeline.Archiving;

/// <summary>
/// One gzip member of a part, with rows of one series. It takes <see cref="Length"/> bytes from <see cref="Offset"/>.
/// </summary>
internal sealed record ManifestBlock(
    string Device,
    string Channel,
    DateTimeOffset First,
    DateTimeOffset Last,
    int Rows,
    long Offset,
    int Length
)
{
    [JsonIgnore]
    public SeriesName Series => new(Device, Channel);

    [JsonIgnore]
    public TimeRange Range => new(UnixTime.From(First), UnixTime.From(Last) + 1);
}
