namespace Saito.Classroom.Alerts.Rules;

/// <summary>
/// Every rule for one device, live or in a preview. It is used by one thread at a time, and makes a rule when its
/// channel first appears.
/// </summary>
internal sealed class DeviceRules
{
    private static readonly int SensorKindCount = Enum.GetValues<SensorKind>().Length;

    private readonly RuleContext _context;
    private readonly ChannelOrderFilter[] _orderFilters = new ChannelOrderFilter[Sensor.All.Length];
    private readonly FaultCheck?[] _faultChecks = new FaultCheck?[SensorKindCount];
    private readonly Rule?[] _rules = new Rule?[SensorKindCount];
    private SignalMonitor _signal;
    private HeartLeapSign _heartLeap;

    public DeviceRules(string device, Action<AlertChange, Alert> report, InheritedEpisodes? inherited = null)
    {
        _context = new RuleContext(device, report, inherited);
        _signal = new SignalMonitor(_context);
    }

    public Lock Gate { get; } = new();

    /// <summary>Adding up a frame is costly, and no other rule looks at the sum.</summary>
    public bool NeedsLoad => _context.Wearer.ShouldStayHere;

    public void SetWearer(string? wearerId, Wearer wearer, long now)
    {
        _context.Now = now;
        if (wearerId != _context.WearerId)
        {
            Restart();
        }

        _context.SetWearer(wearerId, wearer);
        _rules[(int)SensorKind.Weight]?.Tick(now);
    }

    /// <summary>Forgets every time that the rules know, as readings before those would be passed over.</summary>
    public void ClockWasSetBack(long now)
    {
        _context.Now = now;
        Array.Clear(_orderFilters);
        _context.ForgetBacklogs();
        Restart();
    }

    public void Add(Sensor sensor, long time, double value, long receivedAt)
    {
        _context.Now = receivedAt;
        ref var order = ref _orderFilters[sensor.Index];
        if (!order.Accepts(time, _context, out var afterGap))
        {
            return;
        }

        _context.RecordLag(sensor, time);
        _signal.RecordArrival(sensor, time);

        var kind = (int)sensor.Kind;
        var faultCheck = _faultChecks[kind];
        if (faultCheck is null)
        {
            faultCheck = new FaultCheck(_context);
            _faultChecks[kind] = faultCheck;
            _rules[kind] = NewRule(sensor.Kind);
        }

        var rule = _rules[kind];
        var reading = new SensorReading(sensor, time, value, afterGap, order.UsualInterval);
        if (!faultCheck.IsBelievable(reading, rule))
        {
            return;
        }

        rule?.Add(reading);
        if (sensor.Kind == SensorKind.Heart)
        {
            _heartLeap.Add(reading, _context);
        }
    }

    public void Tick(long now)
    {
        _context.Now = now;
        foreach (var rule in _rules)
        {
            rule?.Tick(now);
        }

        _context.RaiseHeldBackAlerts();
        _signal.Tick(now);
    }

    private void Restart()
    {
        _context.EndEpisodes();
        Array.Clear(_faultChecks);
        Array.Clear(_rules);
        _heartLeap = default;
        _signal = new SignalMonitor(_context);
    }

    private Rule? NewRule(SensorKind kind) =>
        kind switch
        {
            SensorKind.Heart => new HeartRule(_context),
            SensorKind.Oxygen => new OxygenRule(_context),
            SensorKind.Pressure => new PressureRule(_context),
            SensorKind.Skin or SensorKind.Core => new HeatRule(_context),
            SensorKind.Wrist => new MovementRule(_context),
            SensorKind.Weight => new PlaceRule(_context),
            _ => null,
        };
}
