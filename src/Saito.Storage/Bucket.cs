namespace Saito.Storage;

/// <summary>A summary of one series' readings in an interval of time.</summary>
public readonly record struct Bucket(double Min, double Mean, double Max, long Count);
