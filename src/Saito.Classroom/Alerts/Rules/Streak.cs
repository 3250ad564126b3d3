using Saito.Storage;

namespace Saito.Classroom.Alerts.Rules;

/// <summary>A reading that is newer than the last of its channel, and could be true.</summary>
/// <param name="AfterGap">Whether readings are missing before it. Time without readings counts neither for an alert nor against it.</param>
internal readonly record struct Step(Sensor Sensor, long Time, double Value, bool AfterGap);

/// <summary>How long a condition has held. One stray sample neither makes a streak nor breaks one.</summary>
internal struct Streak
{
    private int _inARow;

    public long Since { get; private set; }

    public bool Lasts(in Step step, bool holds, int seconds)
    {
        if (step.AfterGap || (!holds && _inARow < 2))
        {
            this = default;
        }

        _inARow = holds ? Math.Min(_inARow + 1, 2) : 0;
        Since = holds && Since == 0 ? step.Time : Since;
        return holds && step.Time - Since >= seconds * UnixTime.Second;
    }
}
