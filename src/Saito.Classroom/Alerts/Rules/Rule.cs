namespace Saito.Classroom.Alerts.Rules;

/// <summary>The state of one rule for one device. It is used by one thread at a time.</summary>
internal abstract class Rule
{
    public abstract void Add(in SensorReading reading);

    /// <summary>Whether a reading under the plausible range is the wearer's own, and no fault of the sensor.</summary>
    public virtual bool IsCollapse(in SensorReading reading) => false;

    /// <summary>Whether a reading that equals the sensor's code for "no value" is the wearer's own.</summary>
    public virtual bool HasReachedCode(in SensorReading reading) => false;

    /// <summary>Called about once a second, and when the wearer's details change.</summary>
    public virtual void Tick(long now) { }
}
