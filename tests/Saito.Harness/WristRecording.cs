using System.Globalization;
using System.IO.Compression;
using Saito.Storage;

namespace Saito.Harness;

/// <summary>A public recording of one wrist's acceleration, in g.</summary>
/// <param name="Group">The student, or for a mimicked recording the activity.</param>
/// <param name="Session">The day, or whatever else tells the group's recordings apart.</param>
public sealed record WristRecording(string Group, string Session, (long Time, double[] Axes)[] Samples)
{
    /// <summary>The group of the mimicked convulsions.</summary>
    public const string Convulsion = "EPILEPSY";

    private const int MimicHertz = 16;
    private const int MimicSeconds = 50;
    private const int EmpaticaHertz = 32;

    public long Start => Samples[0].Time;

    public double Hours => (double)(Samples[^1].Time - Start) / (60 * UnixTime.Minute);

    /// <summary>In the form that an alert preview takes.</summary>
    public IEnumerable<(string Channel, IEnumerable<Sample<double>> Samples)> Channels =>
        "xyz".Select(
            (name, axis) =>
                ($"acc_{name}", Samples.Select(sample => new Sample<double>(sample.Time, sample.Axes[axis])))
        );

    /// <summary>Goodwin et al. 2014: files named STUDENT-DATE-SIDE.csv.gz, with Unix milliseconds and g.</summary>
    public static IEnumerable<WristRecording> Classroom(string folder)
    {
        foreach (var path in Directory.EnumerateFiles(folder, "*.csv.gz").Order())
        {
            using var reader = new StreamReader(new GZipStream(File.OpenRead(path), CompressionMode.Decompress));
            var rows = reader.ReadToEnd().Split('\n', StringSplitOptions.RemoveEmptyEntries).Skip(1).Select(Numbers);
            var samples = rows.Select(row => (Time: (long)row[0] * 1000, Axes: row[1..]));
            var name = Path.GetFileName(path).Split('-');
            yield return new(name[0], string.Join('-', name[1..^1]), [.. samples.DistinctBy(sample => sample.Time)]);
        }
    }

    /// <summary>
    /// Villar et al. 2016, from a .ts file: each case of 13 s, played forwards and backwards for 50 s.
    /// </summary>
    public static IEnumerable<WristRecording> Mimics(string path)
    {
        var cases = File.ReadLines(path).Where(line => line.Length > 0 && line[0] is not ('#' or '@'));
        foreach (var (number, line) in cases.Index())
        {
            var fields = line.Split(':');
            var axes = fields[..3].Select(Numbers).ToArray();
            var forwards = axes[0].Select((x, index) => new[] { x, axes[1][index], axes[2][index] }).ToList();
            List<double[]> thereAndBack = [.. forwards, .. Enumerable.Reverse(forwards)];
            var played = Enumerable
                .Range(0, MimicSeconds * MimicHertz)
                .Select(index => thereAndBack[index % thereAndBack.Count]);
            yield return new(fields[3].Trim(), $"{number}", EvenlySpaced(played, MimicHertz));
        }
    }

    /// <summary>Hongn et al. 2025: each ACC.csv below a folder, in 1/64 g.</summary>
    public static IEnumerable<WristRecording> Empatica(string folder)
    {
        foreach (var path in Directory.EnumerateFiles(folder, "ACC.csv", SearchOption.AllDirectories).Order())
        {
            var rows = File.ReadLines(path).Skip(2).Select(line => Array.ConvertAll(Numbers(line), raw => raw / 64));
            yield return new("Empatica", Path.GetDirectoryName(path)!, EvenlySpaced(rows, EmpaticaHertz));
        }
    }

    private static (long, double[])[] EvenlySpaced(IEnumerable<double[]> rows, int hertz) =>
        [.. rows.Select((axes, index) => (Workload.Start + (index * UnixTime.Second / hertz), axes))];

    private static double[] Numbers(string line) =>
        Array.ConvertAll(line.Split(','), field => double.Parse(field, CultureInfo.InvariantCulture));
}
