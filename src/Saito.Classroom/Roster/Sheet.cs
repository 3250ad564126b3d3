using System.Globalization;
using System.IO.Compression;
using System.Text;
using ExcelDataReader;
using ExcelDataReader.Exceptions;
using static Saito.Classroom.SchoolException;

namespace Saito.Classroom.Roster;

/// <summary>The cells of a CSV file, or of a workbook's first sheet, as text.</summary>
public static class Sheet
{
    public const int MostBytes = 5 << 20;
    private const int MostUnpackedBytes = 50 << 20;
    private const int MostRows = 20_000;
    private const int MostColumns = 100;
    private const int MostLineBytes = 64 << 10;

    static Sheet() => Encoding.RegisterProvider(CodePagesEncodingProvider.Instance);

    public static List<string[]> Read(byte[] file, string name)
    {
        Unless(file.Length <= MostBytes, "The file is over 5 MB. Split it.");
        try
        {
            using var reader = Open(file, Path.GetExtension(name).ToUpperInvariant());
            var rows = new List<string[]>();
            while (reader.Read())
            {
                Unless(rows.Count < MostRows, $"The file has over {MostRows} rows. Split it.");
                var columns = Enumerable.Range(0, Math.Min(reader.FieldCount, MostColumns));
                rows.Add([.. columns.Select(column => Text(reader.GetValue(column)))]);
            }

            return rows;
        }
        catch (Exception error) when (error is ExcelReaderException or InvalidDataException or System.Xml.XmlException)
        {
            throw new SchoolException(
                "This is not a workbook that Saito can open. Save it as .xlsx or CSV, without a password."
            );
        }
    }

    private static IExcelDataReader Open(byte[] file, string extension)
    {
        switch (extension)
        {
            case ".XLSX":
                RefuseHugeWorkbook(file);
                return ExcelReaderFactory.CreateOpenXmlReader(new MemoryStream(file));
            case ".XLS":
                return ExcelReaderFactory.CreateBinaryReader(new MemoryStream(file));
            default:
                RefuseLongLines(file);
                var csv = new ExcelReaderConfiguration { AutodetectSeparators = [',', ';', '\t', '|'] };
                return ExcelReaderFactory.CreateCsvReader(new MemoryStream(file), csv);
        }
    }

    private static void RefuseHugeWorkbook(byte[] file)
    {
        using var zip = new ZipArchive(new MemoryStream(file));
        Unless(
            zip.Entries.Sum(entry => entry.Length) <= MostUnpackedBytes,
            "The workbook holds over 50 MB. Copy the roster into a new one."
        );
    }

    /// <summary>The reader takes over 100 bytes for each cell of a row, however empty.</summary>
    private static void RefuseLongLines(byte[] file)
    {
        foreach (var line in file.AsSpan().SplitAny("\r\n"u8))
        {
            Unless(
                file.AsSpan(line).Length <= MostLineBytes,
                "A line of the file is over 64 KB. Put one person on each line."
            );
        }
    }

    private static string Text(object? cell)
    {
        var text = cell is DateTime date
            ? date.ToString("yyyy-MM-dd", CultureInfo.InvariantCulture)
            : Convert.ToString(cell, CultureInfo.InvariantCulture);
        return (text ?? "").Trim().Normalize(NormalizationForm.FormKC);
    }
}
