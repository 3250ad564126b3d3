namespace Saito.Pipeline.Ingest;

public sealed record PreviewReading(DateTime Time, string Device, string Channel, double Value);

/// <summary>What a payload would become. All is empty for one that is left out, such as a status message.</summary>
public sealed record Preview(List<PreviewReading> Readings, int Frames, List<string> Rejects);
