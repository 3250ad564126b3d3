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
            var extension = Path.GetExtension(name).ToUpperInvariant();
            if (extension == ".XLSX")
            {
                using var zip = new ZipArchive(new MemoryStream(file));
                Unless(
                    zip.Entries.Sum(entry => entry.Length) <= MostUnpackedBytes,
                    "The workbook holds over 50 MB. Copy the roster into a new one."
                );
            }
            else if (extension != ".XLS")
            {
                // The reader takes over 100 bytes for each cell of a row, however empty.
                foreach (var line in file.AsSpan().SplitAny("\r\n"u8))
                {
                    Unless(
                        line.GetOffsetAndLength(file.Length).Length <= MostLineBytes,
                        "A line of the file is over 64 KB. Put one person on each line."
                    );
                }
            }

            using var reader = extension switch
            {
                ".XLSX" => ExcelReaderFactory.CreateOpenXmlReader(new MemoryStream(file)),
                ".XLS" => ExcelReaderFactory.CreateBinaryReader(new MemoryStream(file)),
                _ => ExcelReaderFactory.CreateCsvReader(
                    new MemoryStream(file),
                    new ExcelReaderConfiguration { AutodetectSeparators = [',', ';', '\t', '|'] }
                ),
            };
            var rows = new List<string[]>();
            while (reader.Read())
            {
                Unless(rows.Count < MostRows, $"The file has over {MostRows} rows. Split it.");
                rows.Add([
                    .. Enumerable
                        .Range(0, Math.Min(reader.FieldCount, MostColumns))
                        .Select(column => Text(reader.GetValue(column))),
                ]);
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

    private static string Text(object? cell) =>
        (
            cell is DateTime date
                ? date.ToString("yyyy-MM-dd", CultureInfo.InvariantCulture)
                : Convert.ToString(cell, CultureInfo.InvariantCulture) ?? ""
        )
            .Trim()
            .Normalize(NormalizationForm.FormKC);
}
