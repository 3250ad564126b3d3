using System.Numerics;
using MathNet.Numerics;

namespace Saito.Classroom.Alerts.Rules.Movement;

/// <summary>Works out a <see cref="WristWindow"/> from samples at 16 Hz. It allocates nothing.</summary>
internal static class WristFeatures
{
    private const int Samples = WristWindow.Samples;
    private const int HalfSecond = WristAxis.Hertz / 2;

    // The spectrum's bins are half a hertz apart.
    private const float BinHertz = (float)WristAxis.Hertz / Samples;
    private const int Bins = (Samples / 2) + 1;
    private const int FirstFastBin = 3;

    // Most windows are weaker than this, in g, and are spared the spectrum.
    private const float QuietStrength = 0.04f;

    // The RMS change from sample to sample, in g, under which the wrist is at rest.
    private const float RestingChange = 0.06f;

    private static readonly float[] Taper = [.. Window.Hann(Samples + 2)[1..^1].Select(weight => (float)weight)];
    private static readonly float PowerScale = 2 / (Samples * Taper.Sum(weight => weight * weight));
    private static readonly (float Sin, float Cos)[] Circle =
    [
        .. Enumerable.Range(0, Samples).Select(step => MathF.SinCos(MathF.Tau * step / Samples)),
    ];

    /// <summary>
    /// Measures the last two seconds of <paramref name="recent"/>. Rhythm is looked for in all of it.
    /// </summary>
    public static WristWindow Measure(ReadOnlySpan<Vector3> recent, long endTime)
    {
        Span<Vector3> centred = stackalloc Vector3[Samples];
        var strength = Centre(recent[^Samples..], centred, out var mean);
        if (strength < QuietStrength)
        {
            return new WristWindow
            {
                Time = endTime,
                Strength = strength,
                HasPause = true,
            };
        }

        Span<float> power = stackalloc float[Bins];
        FillSpectrum(centred, power);
        var fastPower = Sum(power[FirstFastBin..]) + float.Epsilon;
        var peak = PeakBin(power);
        var peakPower = Sum(power.Slice(peak - 1, 3)) + float.Epsilon;
        var (evenness, hasPause) = MeasureEvenness(centred);
        var window = new WristWindow
        {
            Time = endTime,
            Strength = strength,
            FastStrength = MathF.Sqrt(fastPower),
            Wander = MathF.Sqrt(Sum(power[..FirstFastBin])),
            MeanPull = mean.Length(),
            Hertz = BinHertz * (peak + ((power[peak + 1] - power[peak - 1]) / peakPower)),
            Purity = Math.Min(1, peakPower / fastPower),
            Evenness = evenness,
            Straightness = MeasureStraightness(centred),
            HasPause = hasPause,
        };
        return window with { IsRhythmic = Rhythm.IsFlapping(window) || Rhythm.Repeats(recent) };
    }

    /// <summary>Takes the mean away, and returns the RMS of what is left.</summary>
    private static float Centre(ReadOnlySpan<Vector3> samples, Span<Vector3> centred, out Vector3 mean)
    {
        var sum = Vector3.Zero;
        foreach (var sample in samples)
        {
            sum += sample;
        }

        mean = sum / Samples;
        var squares = Vector3.Zero;
        for (var index = 0; index < Samples; index++)
        {
            centred[index] = samples[index] - mean;
            squares += centred[index] * centred[index];
        }

        return MathF.Sqrt(Vector3.Sum(squares) / Samples);
    }

    // The sum over the three axes, which is the same however they lie. The library's transform would allocate.
    private static void FillSpectrum(ReadOnlySpan<Vector3> centred, Span<float> power)
    {
        for (var bin = 0; bin < Bins; bin++)
        {
            var real = Vector3.Zero;
            var imaginary = Vector3.Zero;
            for (var index = 0; index < Samples; index++)
            {
                var tapered = centred[index] * Taper[index];
                var (sin, cos) = Circle[bin * index % Samples];
                real += tapered * cos;
                imaginary += tapered * sin;
            }

            power[bin] = PowerScale * (real.LengthSquared() + imaginary.LengthSquared());
        }
    }

    private static int PeakBin(ReadOnlySpan<float> power)
    {
        var peak = FirstFastBin;
        for (var bin = FirstFastBin + 1; bin < Bins - 1; bin++)
        {
            if (power[bin] > power[peak])
            {
                peak = bin;
            }
        }

        return peak;
    }

    // It goes by the change from sample to sample, which leaves slow turns of the arm out.
    private static (float Evenness, bool HasPause) MeasureEvenness(ReadOnlySpan<Vector3> centred)
    {
        Span<float> squaredChanges = stackalloc float[Samples - 1];
        for (var index = 0; index < squaredChanges.Length; index++)
        {
            squaredChanges[index] = Vector3.DistanceSquared(centred[index], centred[index + 1]);
        }

        var weakest = float.MaxValue;
        var strongest = float.Epsilon;
        var hasPause = false;
        for (var start = 0; start + HalfSecond <= squaredChanges.Length; start++)
        {
            var change = MathF.Sqrt(Sum(squaredChanges.Slice(start, HalfSecond)) / HalfSecond);
            weakest = Math.Min(weakest, change);
            strongest = Math.Max(strongest, change);
            hasPause |= start >= HalfSecond && change < RestingChange;
        }

        return (weakest / strongest, hasPause);
    }

    // For the covariance C of the changes, trace(C²) / trace(C)², which turning the band leaves as it is.
    private static float MeasureStraightness(ReadOnlySpan<Vector3> centred)
    {
        var variances = Vector3.Zero;
        var covariances = Vector3.Zero;
        for (var index = 1; index < Samples; index++)
        {
            var change = centred[index] - centred[index - 1];
            variances += change * change;
            covariances += change * new Vector3(change.Y, change.Z, change.X);
        }

        var trace = Vector3.Sum(variances);
        return (variances.LengthSquared() + (2 * covariances.LengthSquared())) / (trace * trace);
    }

    private static float Sum(ReadOnlySpan<float> values)
    {
        var sum = 0f;
        foreach (var value in values)
        {
            sum += value;
        }

        return sum;
    }
}
