namespace Saito.Classroom.Alerts.Rules;

/// <summary>Every rule for one device, live or in a preview. It is used by one thread at a time, and makes a rule when its channel first appears.</summary>
internal sealed class DeviceRules
{
    private static readonly int Families = Enum.GetValues<Family>().Length;

    private readonly RuleContext _context;
    private readonly ChannelOrderFilter[] _orderFilters = new ChannelOrderFilter[Sensor.All.Length];
    private readonly (FaultCheck? Faults, Rule? Rule)[] _families = new (FaultCheck?, Rule?)[Families];
    private SignalRule _signal;
    private SignalRule _pulse;
    private long _wornSince;

    public DeviceRules(string device, Action<AlertChange, Alert> report)
    {
        _context = new RuleContext(device, report);
        (_signal, _pulse) = NewSignalRules();
    }

    public Lock Gate { get; } = new();

    /// <summary>Adding up a frame is costly, and no other rule looks at the sum.</summary>
    public bool NeedsLoad => _context.Wearer.ShouldStayHere;

    public void SetWearer(string? wearerId, Wearer wearer, long now)
    {
        _context.Now = now;
        if (wearerId != _context.WearerId)
        {
            Restart(now);
        }

        _context.Set(wearerId, wearer);
        _families[(int)Family.Weight].Rule?.Tick(now);
    }

    /// <summary>Forgets every time that the rules know, as readings before those would be passed over.</summary>
    public void ClockWasSetBack(long now)
    {
        _context.Now = now;
        Array.Clear(_orderFilters);
        Restart(now);
    }

    public void Add(Sensor sensor, long time, double value, long receivedAt)
    {
        _context.Now = receivedAt;
        if (!_orderFilters[sensor.Index].Takes(time, _context, out var afterGap))
        {
            return;
        }

        if (sensor.Family != Family.Pressure && _context.IsFresh(time))
        {
            _signal.Hear(sensor.Channel);
            if (sensor.Family == Family.Heart)
            {
                _pulse.Hear(sensor.Channel);
            }
        }

        ref var family = ref _families[(int)sensor.Family];
        if (family.Faults is null)
        {
            family = (new FaultCheck(_context), NewRule(sensor.Family));
        }

        var step = new Step(sensor, time, value, afterGap);
        if (family.Faults.Passes(step))
        {
            family.Rule?.Add(step);
        }
    }

    public void Tick(long now)
    {
        _context.Now = now;
        foreach (var (_, rule) in _families)
        {
            rule?.Tick(now);
        }

        // A cuff is silent between measurements.
        if (_signal.LastHeard != 0 || _families[(int)Family.Pressure].Rule is null)
        {
            _signal.Check(_wornSince, now);
        }

        // The pulse is missed by itself only while the device sends other readings, so a silent device is one alert.
        if (_pulse.LastHeard != 0)
        {
            _pulse.Check(_signal.Resumed, _signal.LastHeard);
        }
    }

    private void Restart(long now)
    {
        _context.DropEpisodes();
        _wornSince = now;
        Array.Clear(_families);
        (_signal, _pulse) = NewSignalRules();
    }

    private (SignalRule, SignalRule) NewSignalRules() => (new(_context, "reading"), new(_context, "heart rate"));

    private Rule? NewRule(Family family) =>
        family switch
        {
            Family.Heart => new HeartRule(_context),
            Family.Oxygen => new OxygenRule(_context),
            Family.Pressure => new PressureRule(_context),
            Family.Skin or Family.Core => new HeatRule(_context),
            Family.Wrist => new MovementRule(_context),
            Family.Weight => new PlaceRule(_context),
            _ => null,
        };
}
