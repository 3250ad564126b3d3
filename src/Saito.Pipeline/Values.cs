using System.Globalization;

namespace Saito.Pipeline;

/// <summary>The little that differs between a reading's value (a double) and a frame's (its grid as JSON).</summary>
internal static class Values
{
    public static bool AreFrames<T>() => typeof(T) == typeof(string);

    /// <summary>About what a sample takes in memory.</summary>
    public static int SizeBytes<T>(T value) => 16 + (value is string grid ? 2 * grid.Length : 0);

    /// <summary>How many samples to read or hold at once. A frame can be a megabyte.</summary>
    public static int PageRows<T>() => typeof(T) == typeof(double) ? 32_768 : 16;

    /// <summary>Bit for bit, so 0 and -0 differ.</summary>
    public static bool Same<T>(T left, T right) =>
        typeof(T) == typeof(double)
            ? BitConverter.DoubleToInt64Bits((double)(object)left!)
                == BitConverter.DoubleToInt64Bits((double)(object)right!)
            : EqualityComparer<T>.Default.Equals(left, right);

    public static string Text<T>(T value) => Convert.ToString(value, CultureInfo.InvariantCulture)!;
}
