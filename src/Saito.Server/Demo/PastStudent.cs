using System.Text.Json;
using Saito.Server.Simulation;
using Saito.Storage;
using Saito.Storage.School;

namespace Saito.Server.Demo;

/// <summary>What one made-up student's devices sent in a past lesson.</summary>
internal sealed class PastStudent
{
    public const int PhaseSeconds = 120;

    private const double SwayHertz = 10;
    private const double VitalHertz = 0.2;
    private const double FrameHertz = 1 / 60.0;

    private readonly Student _student;
    private readonly Lesson _lesson;
    private readonly IReadOnlyList<Phase> _plan;
    private PhaseKind _phase;

    /// <summary>Their sway is multiplied by <paramref name="unrest"/>.</summary>
    public PastStudent(int seat, Lesson lesson, IReadOnlyList<Phase> plan, double unrest)
    {
        _lesson = lesson;
        _plan = plan;
        _student = new Student(seat)
        {
            Phase = () => _phase,
            Incident = (channel, _, value) =>
                channel.StartsWith("cop", StringComparison.Ordinal) ? Math.Round(value * unrest, 3) : value,
        };
    }

    /// <summary>Sway is sampled only in its meditation. The load goes on, so that no signal is lost.</summary>
    public Sample<double>[] Readings(DeviceKind kind, string channel)
    {
        return kind.Name switch
        {
            "seat" => Samples(SwayHertz, onlyIn: PhaseKind.Sitting, Read, thinlyElsewhere: channel == "load"),
            "mat" => Samples(SwayHertz, onlyIn: PhaseKind.Standing, Read, thinlyElsewhere: channel == "load"),
            _ => Samples(VitalHertz, onlyIn: null, Read),
        };

        double Read(double seconds) => _student.Read(kind, channel, seconds);
    }

    public Sample<string>[] Frames(DeviceKind mat) =>
        Samples(FrameHertz, onlyIn: null, seconds => JsonSerializer.Serialize(_student.Grid(mat, seconds)));

    private Sample<T>[] Samples<T>(double hertz, PhaseKind? onlyIn, Func<double, T> read, bool thinlyElsewhere = false)
    {
        // So that no two lessons have the same readings.
        var offset = _lesson.FromTime / UnixTime.Second % 1_000_000;
        var count = (int)(_plan.Count * PhaseSeconds * hertz);
        var samples = new List<Sample<T>>();
        for (var index = 0; index < count; index++)
        {
            var seconds = index / hertz;
            _phase = _plan[(int)seconds / PhaseSeconds].Kind;
            var isThinSample = thinlyElsewhere && index % (int)(hertz / VitalHertz) == 0;
            if (onlyIn is null || onlyIn == _phase || isThinSample)
            {
                var time = _lesson.FromTime + (long)Math.Round(seconds * UnixTime.Second);
                samples.Add(new Sample<T>(time, read(offset + seconds)));
            }
        }

        return [.. samples];
    }
}
