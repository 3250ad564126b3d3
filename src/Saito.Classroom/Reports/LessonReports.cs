using Saito.Classroom.Alerts.Rules;
using Saito.Classroom.Lessons;
using Saito.Classroom.Live;
using Saito.Classroom.Sway;
using Saito.Pipeline.Queries;
using Saito.Storage;
using Saito.Storage.School;

namespace Saito.Classroom.Reports;

/// <summary>The section <c>Mat</c> of the configuration: the size of mats that send frames or corner loads rather than a centre of pressure.</summary>
public sealed record MatOptions
{
    public double? LengthCm { get; init; }

    public double? WidthCm { get; init; }

    public MatSize? Size() => (LengthCm, WidthCm) is (> 0, > 0) ? new MatSize(LengthCm.Value, WidthCm.Value) : null;
}

/// <summary>One student in one phase. The vitals are by channel, and sway is measured only in meditation.</summary>
public sealed record PhaseReport(LessonPhase Phase, Dictionary<string, Bucket> Vitals, SwayMeasures? Sway);

/// <summary>Works reports out from the readings each time, so they are right after late data, a corrected assignment or archiving. Its calls block.</summary>
public sealed class LessonReports(
    LessonEdits lessons,
    StudentReadings readings,
    ReadingQuery query,
    LiveReadings live,
    MatOptions mat
)
{
    // Outside a sensor's range, a value is its fault or its word for "no reading", and would spoil a mean or a peak.
    private static readonly Sensor[] Vitals =
    [
        .. Sensor.All.Where(sensor =>
            sensor.Kind is SensorKind.Heart or SensorKind.Skin or SensorKind.Core or SensorKind.Pressure
        ),
    ];

    public List<PhaseReport> Of(long studentId, Lesson lesson)
    {
        var phases = lessons.PhasesOf(lesson);
        var worn = readings.Filters(studentId, lesson.Range).ToList();
        var reports = phases.ConvertAll(taught => new PhaseReport(
            taught.Phase,
            [],
            taught.Phase.Kind is PhaseKind.Sitting or PhaseKind.Standing
                ? Sway(worn, taught.Range, taught.Phase.Kind)
                : null
        ));
        foreach (var sensor in Vitals)
        {
            foreach (var page in worn.SelectMany(filter => query.Readings(filter with { Channel = sensor.Channel })))
            {
                foreach (var (report, (_, range)) in reports.Zip(phases))
                {
                    Add(report.Vitals, sensor, page.Samples.Span, range);
                }
            }
        }

        return reports;
    }

    /// <summary>From the seat or the mat, as the phase calls for, or else from the head. Null means not enough data.</summary>
    public SwayMeasures? Sway(long studentId, TimeRange range, PhaseKind? kind) =>
        Sway([.. readings.Filters(studentId, range)], range, kind);

    private SwayMeasures? Sway(List<ReadingFilter> worn, TimeRange range, PhaseKind? kind) =>
        new[] { kind == PhaseKind.Sitting ? DeviceRole.Seat : DeviceRole.Mat, DeviceRole.Garment }
            .SelectMany(role =>
                worn.Where(filter => live.Of(filter.Device!).Role == role)
                    .Select(filter => filter with { Range = filter.Range.Within(range) })
                    .OrderByDescending(filter => filter.Range.To - filter.Range.From)
            )
            .Where(filter => !filter.Range.IsEmpty)
            .Select(filter => SwayAnalysis.Measure(SwayChannels.Read(query, filter.Device!, filter.Range, mat.Size())))
            .FirstOrDefault(sway => sway is not null);

    private static void Add(
        Dictionary<string, Bucket> vitals,
        Sensor sensor,
        ReadOnlySpan<Sample<double>> samples,
        TimeRange range
    )
    {
        var (min, mean, max, count) = vitals.GetValueOrDefault(
            sensor.Channel,
            new Bucket(double.MaxValue, 0, double.MinValue, 0)
        );
        var sum = mean * count;
        foreach (var (time, value) in samples)
        {
            if (time >= range.From && time < range.To && value >= sensor.Minimum && value <= sensor.Maximum)
            {
                (min, max, sum, count) = (Math.Min(min, value), Math.Max(max, value), sum + value, count + 1);
            }
        }

        if (count > 0)
        {
            vitals[sensor.Channel] = new Bucket(min, sum / count, max, count);
        }
    }
}
