using System.Text.Json;
using System.Text.Json.Serialization;
using Microsoft.Extensions.Logging;
using Saito.Pipeline.Clocks;
using Saito.Storage;

namespace Saito.Pipeline.Devices;

/// <summary>
/// Keeps the devices' clock corrections across a restart, so that a message that is sent again afterwards gets the
/// time that it had before. It is a file, because readings are taken while the database is unavailable.
/// </summary>
internal sealed partial class ClockFile(
    DeviceDirectory directory,
    string dataFolder,
    TimeProvider clock,
    ILogger<ClockFile> log
)
{
    // A correction's range grows with each message, which matters too little to write it each time.
    private const long RoutinePeriod = UnixTime.Minute;

    private readonly string _path = Path.Combine(dataFolder, "clocks.v1.json");
    private byte[] _saved = "{}"u8.ToArray();
    private long _savedChanges;
    private long _routineAt;

    public void Load()
    {
        if (!File.Exists(_path))
        {
            return;
        }

        try
        {
            _saved = File.ReadAllBytes(_path);
            var stored = JsonSerializer.Deserialize(_saved, ClocksJson.Default.Corrections) ?? [];
            foreach (var (name, corrections) in stored)
            {
                if (corrections is [_, ..] && corrections.All(correction => correction?.Divisor > 0))
                {
                    directory.Get(name).Clock.Restore(corrections);
                }
            }
        }
        catch (JsonException error)
        {
            LogUnreadable(log, _path, error.Message);
        }
    }

    /// <summary>Saves a new correction at once. Now and then it saves in any case, and frees held readings.</summary>
    public void SaveIfDue()
    {
        var now = clock.UnixNow();
        var isRoutineDue = Math.Abs(now - _routineAt) >= RoutinePeriod;
        if (isRoutineDue)
        {
            _routineAt = now;
            foreach (var device in directory.All)
            {
                device.Clock.ExpireDoubts(now);
            }
        }

        if (isRoutineDue || directory.ClockChanges != _savedChanges)
        {
            Save();
        }
    }

    public void Save()
    {
        var changes = directory.ClockChanges;
        var stored = new Dictionary<string, ClockCorrection[]>();
        foreach (var device in directory.All)
        {
            if (device.Clock.Corrections is { } corrections)
            {
                stored[device.Name] = corrections;
            }
        }

        var bytes = JsonSerializer.SerializeToUtf8Bytes(stored, ClocksJson.Default.Corrections);
        if (!bytes.AsSpan().SequenceEqual(_saved))
        {
            Disk.Replace(_path, bytes);
            _saved = bytes;
        }

        _savedChanges = changes;
    }

    [LoggerMessage(LogLevel.Warning, "{Path} cannot be read, so the devices' clocks are measured afresh. {Reason}")]
    private static partial void LogUnreadable(ILogger log, string path, string reason);

    [JsonSourceGenerationOptions(JsonSerializerDefaults.Web)]
    [JsonSerializable(typeof(Dictionary<string, ClockCorrection[]>), TypeInfoPropertyName = "Corrections")]
    private sealed partial class ClocksJson : JsonSerializerContext;
}
