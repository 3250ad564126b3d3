namespace Saito.Load;

/// <summary>Prints figures, and counts the targets that they miss.</summary>
internal sealed class Report(TimeSpan duration)
{
    public TimeSpan Duration => duration;

    public int Misses { get; private set; }

    public static void Figure(string what, double value, string unit) => Console.WriteLine($"  {what,-70}{Text(value),12} {unit}");

    public static void Check(long actual, long expected, string what)
    {
        if (actual != expected)
        {
            throw new InvalidOperationException($"{what}: {actual}, where {expected} were expected.");
        }
    }

    public void AtLeast(string what, double value, double target, string unit) => Judge(what, value, unit, value >= target, $"at least {Text(target)}");

    public void AtMost(string what, double value, double target, string unit) => Judge(what, value, unit, value <= target, $"at most {Text(target)}");

    private void Judge(string what, double value, string unit, bool met, string target)
    {
        Misses += met ? 0 : 1;
        Figure(what, value, $"{unit}   target {target}: {(met ? "met" : "MISSED")}");
    }

    private static string Text(double value) => value >= 100 ? $"{value:N0}" : $"{value:0.##}";
}
