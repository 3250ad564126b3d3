namespace Saito.Classroom.Alerts.Rules;

/// <summary>
/// Core temperature is judged by its level. Skin runs cooler and warms by 5 °C in healthy exercise,
/// so its rise counts only in meditation, where it lowers the limit.
/// </summary>
internal sealed class HeatRule(RuleContext context) : Rule
{
    private const double SkinRise = 2;
    private static readonly LimitPolicy High = new(
        IsUpper: true,
        WarningSeconds: 30,
        UrgentSeconds: 10,
        Margin: 0.3,
        CalmSeconds: 60
    );

    private readonly LimitCheck _high = new(context.NewEpisode(AlertKind.Overheating), High);
    private Baseline _skin;
    private double _settled = double.PositiveInfinity;

    public override void Add(in SensorReading reading)
    {
        if (reading.Sensor.Kind == SensorKind.Core)
        {
            var core = context.Limits.CoreTemperatureHigh;
            _high.Watch(reading, core, Math.Max(39.5, core + 0.5));
            return;
        }

        _skin.Add(reading.Time, reading.Value);
        var isSettling = context.Wearer.IsMeditating && _skin.IsKnown;
        _settled = isSettling ? Math.Min(_settled, _skin.Level) : double.PositiveInfinity;
        var limit = context.Limits.SkinTemperatureHigh;
        var warning = Math.Clamp(_settled + SkinRise, limit - 1, limit);
        _high.Watch(reading, warning, limit + 1);
    }
}
