using Saito.Storage;

namespace Saito.Benchmarks;

public enum Numbers
{
    /// <summary>As a heart rate.</summary>
    Whole,

    /// <summary>As a temperature: one to three decimals.</summary>
    Decimals,

    /// <summary>As a phone's accelerometer: all 17 digits.</summary>
    Full,
}

/// <summary>
/// Values and times that differ from one to the next, so that no branch predictor or compressor learns them. Every run
/// gets the same ones.
/// </summary>
internal sealed class Varied
{
    /// <summary>2024-01-01 UTC.</summary>
    public const long Start = 1_704_067_200 * UnixTime.Second;

    public Random Random { get; } = new(18);

    /// <summary>Fails a benchmark that did not do the work that it is named for.</summary>
    public static void Check(long found, long expected)
    {
        if (found != expected)
        {
            throw new InvalidOperationException($"Expected {expected}, and found {found}.");
        }
    }

    public double Value() => Value((Numbers)Random.Next(3));

    public double Value(Numbers kind) =>
        kind switch
        {
            Numbers.Whole => Random.Next(40, 200),
            Numbers.Decimals => Math.Round(20 + (Random.NextDouble() * 20), Random.Next(1, 4)),
            _ => (Random.NextDouble() - 0.5) * 20,
        };

    /// <summary>Five a second, each up to 5 ms late.</summary>
    public long Time(long moment) => Start + (moment * UnixTime.Second / 5) + Random.Next(5_000);

    /// <summary>A foot mat's frame as JSON.</summary>
    public string Grid(int size) => $"[{string.Join(',', Enumerable.Range(0, size).Select(_ => GridRow(size)))}]";

    private string GridRow(int size) =>
        $"[{string.Join(',', Enumerable.Range(0, size).Select(_ => Random.Next(0, 400)))}]";
}
