using Saito.Storage;

namespace Saito.Classroom.Alerts.Rules;

/// <summary>How long a condition has held. One stray sample neither makes a streak nor breaks one.</summary>
internal struct Streak
{
    private int _inARow;

    public long Since { get; private set; }

    public bool Lasts(in SensorReading reading, bool holds, int seconds)
    {
        if (reading.AfterGap || (!holds && _inARow < 2))
        {
            this = default;
        }

        _inARow = holds ? Math.Min(_inARow + 1, 2) : 0;
        Since = holds && Since == 0 ? reading.Time : Since;
        return holds && reading.Time - Since >= seconds * UnixTime.Second;
    }
}
