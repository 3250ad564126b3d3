using System.Globalization;

namespace Saito.Pipeline;

/// <summary>
/// What differs between the two types of sample. Code that is generic in <c>T</c> handles readings, whose value is a
/// double, and mat frames, whose value is a grid as a JSON string.
/// </summary>
internal static class Values
{
    private const int SampleBytes = 16;
    private const int ReadingsPerPage = 32_768;

    // A frame can be a megabyte.
    private const int FramesPerPage = 16;

    public static bool AreFrames<T>() => typeof(T) == typeof(string);

    /// <summary>About what a sample takes in memory.</summary>
    public static int SizeBytes<T>(T value) =>
        value is string grid ? SampleBytes + (grid.Length * sizeof(char)) : SampleBytes;

    /// <summary>How many samples to read or hold at once.</summary>
    public static int PageRows<T>() => typeof(T) == typeof(double) ? ReadingsPerPage : FramesPerPage;

    /// <summary>Compares bit for bit, so 0 and -0 differ.</summary>
    public static bool Same<T>(T left, T right)
    {
        if (typeof(T) == typeof(double))
        {
            // The JIT compiler removes these casts, so nothing is boxed.
            var leftBits = BitConverter.DoubleToInt64Bits((double)(object)left!);
            var rightBits = BitConverter.DoubleToInt64Bits((double)(object)right!);
            return leftBits == rightBits;
        }

        return EqualityComparer<T>.Default.Equals(left, right);
    }

    public static string Text<T>(T value) => Convert.ToString(value, CultureInfo.InvariantCulture)!;
}
