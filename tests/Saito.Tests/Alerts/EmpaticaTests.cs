using Saito.Classroom.Alerts.Rules;
using Saito.Storage;

namespace Saito.Tests.Alerts;

public sealed class EmpaticaTests
{
    [Fact]
    public void HealthyExerciseRaisesNothingUrgentAndTheBrokenProbeIsOneFault()
    {
        Assert.SkipUnless(Directory.Exists(Repository.Recordings), Repository.NoRecordings);

        var alerts = Recording
            .Empatica()
            .GroupBy(recording => recording.Device)
            .SelectMany(session =>
                AlertPreview.Run(
                    session.Key,
                    Wearer.Unassigned,
                    session.Select(recording =>
                        (
                            recording.Channel,
                            recording.Readings.Select(reading => new Sample<double>(reading.Time, reading.Value))
                        )
                    )
                )
            );

        Assert.Equal(
            [
                ("S05", "skin_temp", AlertKind.SensorFault, Severity.Technical),
                ("S15", "hr", AlertKind.Tachycardia, Severity.Warning),
            ],
            alerts.Select(alert => (alert.Device, alert.Channel, alert.Kind, alert.Severity))
        );
    }
}
