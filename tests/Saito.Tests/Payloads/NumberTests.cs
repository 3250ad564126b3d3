using System.Globalization;
using System.Text;
using Saito.Pipeline.Payloads;

namespace Saito.Tests.Payloads;

public sealed class NumberTests
{
    [Fact]
    public void AnyTextIsTheNumberThatTheFrameworkReadsBitForBitOrNone()
    {
        var random = new Random(7);
        string Digits(int most) => random.GetString("0123456789", random.Next(most + 1));
        for (var round = 0; round < 300_000; round++)
        {
            var text = (round % 4) switch
            {
                0 => BitConverter
                    .Int64BitsToDouble(random.NextInt64(long.MinValue, long.MaxValue))
                    .ToString("R", CultureInfo.InvariantCulture),
                1 => $"{random.GetString("-+0", random.Next(2))}{Digits(25)}.{Digits(round % 400 == 1 ? 900 : 25)}",
                2 => $"{Digits(4)}.{Digits(20)}e{random.Next(-345, 320)}",
                _ => random.GetString("0123456789.eE+-, x_", random.Next(9)),
            };
            var isNumber =
                double.TryParse(text, NumberStyles.Float, CultureInfo.InvariantCulture, out var expected)
                && double.IsFinite(expected);

            Assert.True(isNumber == Numbers.TryRead(Encoding.UTF8.GetBytes(text), out var value), text);
            Assert.True(
                !isNumber || BitConverter.DoubleToInt64Bits(expected) == BitConverter.DoubleToInt64Bits(value),
                text
            );
        }
    }

    /// <summary>Archives keep these numbers for good, and an erasure finds a student's scans by them.</summary>
    [Theory]
    [InlineData("0012", 12)]
    [InlineData("12.000000", 12)]
    [InlineData("04:a2:1f", -2480729759380870)]
    public void ABadgesNumberNeverChanges(string id, double number) => Assert.Equal(number, Badge.Number(id));
}
