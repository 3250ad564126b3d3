using Saito.Storage;

namespace Saito.Classroom.Alerts.Rules;

/// <summary>The samples of one channel of a device, in rising time.</summary>
public sealed record RecordedChannel(string Device, string Channel, IEnumerable<Sample<double>> Samples);
