using System.Globalization;

namespace Saito.Harness;

/// <summary>The size and the seed of the fault runs. docs/reliability.md describes them.</summary>
public static class FaultRun
{
    public static readonly bool IsLong = Environment.GetEnvironmentVariable("SAITO_FAULTS") == "long";

    /// <summary>The short form always makes the same choices, and the long form new ones.</summary>
    public static readonly int Seed = ChooseSeed();

    public static Random NewRandom(Action<string> log)
    {
        log($"SAITO_FAULT_SEED={Seed}");
        return new Random(Seed);
    }

    public static int Size(int shortForm, int longForm) => IsLong ? longForm : shortForm;

    private static int ChooseSeed()
    {
        if (Environment.GetEnvironmentVariable("SAITO_FAULT_SEED") is { } seed)
        {
            return int.Parse(seed, CultureInfo.InvariantCulture);
        }

        return IsLong ? Random.Shared.Next() : 1;
    }
}
