using Saito.Pipeline.Devices;
using Saito.Pipeline.Records;

namespace Saito.Pipeline.Payloads;

/// <summary>How a payload says when some values were measured.</summary>
internal enum TimeKind
{
    /// <summary>It does not, so they were measured just now.</summary>
    None,

    /// <summary>It gives a time on the device's clock.</summary>
    Timestamp,

    /// <summary>It gives a time that counts from the time of receipt.</summary>
    FromReceipt,
}

/// <summary>Values that were sent with one time. Until they are dated, their own times count from it.</summary>
/// <param name="Device">Whose values they are.</param>
/// <param name="Range">Where they are in the record.</param>
/// <param name="Kind">What <paramref name="Time"/> means.</param>
/// <param name="Time">As it was sent.</param>
/// <param name="Length">The time from the first sample to the last.</param>
internal readonly record struct Moment(Device Device, RecordRange Range, TimeKind Kind, long Time, long Length);
