using System.Globalization;
using System.Text;
using CsvHelper;
using CsvHelper.Configuration;
using Saito.Storage;
using Saito.Storage.School;

namespace Saito.Classroom.Reports;

/// <summary>
/// Reports as CSV that a spreadsheet opens with its accents whole, and in which no name is run as a formula.
/// </summary>
public static class ReportCsv
{
    public static byte[] Of(IEnumerable<(Person Student, PhaseReport Report)> rows, SchoolClock clock)
    {
        using var file = new MemoryStream();
        using (
            var csv = new CsvWriter(
                new StreamWriter(file, Encoding.UTF8),
                new CsvConfiguration(CultureInfo.InvariantCulture) { InjectionOptions = InjectionOptions.Escape }
            )
        )
        {
            csv.WriteRecords(
                from row in rows
                let sway = row.Report.Sway
                let vital = (Func<string, Bucket?>)(
                    channel => row.Report.Vitals.TryGetValue(channel, out var bucket) ? bucket : null
                )
                select new
                {
                    Student = row.Student.Name,
                    Phase = row.Report.Phase.Name,
                    Start = clock.Text(row.Report.Phase.FromTime, "yyyy-MM-dd HH:mm:ss"),
                    HeartRateMin = vital("hr")?.Min,
                    HeartRateMean = Round(vital("hr")?.Mean),
                    HeartRateMax = vital("hr")?.Max,
                    SkinTempMax = vital("skin_temp")?.Max,
                    CoreTempMax = vital("core_temp")?.Max,
                    SystolicMean = Round(vital("bp_sys")?.Mean),
                    DiastolicMean = Round(vital("bp_dia")?.Mean),
                    SwayPathCm = Round(sway?.PathLengthCm),
                    SwayVelocityCmPerS = Round(sway?.MeanVelocityCmPerS),
                    SwayRmsCm = Round(sway?.RmsDistanceCm),
                    SwayEllipseCm2 = Round(sway?.EllipseAreaCm2),
                    SwayFrequencyHz = Round(sway?.MeanFrequencyHz),
                }
            );
        }

        return file.ToArray();
    }

    private static double? Round(double? value) => value is { } known ? Math.Round(known, 3) : null;
}
