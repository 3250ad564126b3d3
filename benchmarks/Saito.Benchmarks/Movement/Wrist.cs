using Saito.Classroom.Alerts.Rules;
using Saito.Classroom.Alerts.Rules.Movement;
using Saito.Harness;
using Saito.Storage;

namespace Saito.Benchmarks.Movement;

/// <summary>A recording with its windows worked out once, so that many models can be tried on it.</summary>
internal sealed class Wrist
{
    private const long ConvulsionDeadline = 35 * UnixTime.Second;

    private static readonly ShakingCriteria Defaults = new(
        new Thresholds(Wearer.Unassigned).RhythmicMovementG,
        Flailing.DefaultStrength,
        OwnSeconds: null,
        UsualMovement.None,
        HasOtherSign: false
    );

    public Wrist(WristRecording recording)
    {
        Recording = recording;
        var sampler = new WristSampler(Windows.Add);
        foreach (var (time, axes) in recording.Samples)
        {
            for (var axis = 0; axis < axes.Length; axis++)
            {
                sampler.Add(axis, time, axes[axis], afterGap: false);
            }
        }
    }

    public WristRecording Recording { get; }

    public List<WristWindow> Windows { get; } = [];

    public bool IsConvulsion => Recording.Group == WristRecording.Convulsion;

    public List<Wrist> Varied => field ??= [.. Variations.Of(Recording).Select(varied => new Wrist(varied))];

    public bool IsInTime(long alarmTime) => alarmTime - Recording.Start <= ConvulsionDeadline;

    /// <summary>Runs the product's detector. Gives the time of each bout's first alarm, and the bouts.</summary>
    public (List<long> Alarms, List<ShakingBout> Bouts) Play(
        ShakingModel model,
        int seconds = ShakingDetector.DefaultSeconds,
        UsualMovement? usual = null,
        bool hasOtherSign = false
    )
    {
        var criteria = Defaults with { Usual = usual ?? UsualMovement.None, HasOtherSign = hasOtherSign };
        var bouts = new List<ShakingBout>();
        var alarms = new List<long>();
        var detector = new ShakingDetector(model, bouts.Add, seconds);
        long? alarmedBout = null;
        foreach (var window in Windows)
        {
            if (detector.Add(window, criteria) is { } alarm && alarm.Since != alarmedBout)
            {
                alarmedBout = alarm.Since;
                alarms.Add(window.Time);
            }
        }

        detector.EndBout();
        return (alarms, bouts);
    }
}
