using System.Globalization;

namespace Saito.Classroom.Sway;

/// <summary>
/// The load on a mat, and its centre as a share of the mat's size: from -0.5 to 0.5, positive towards the back and
/// the right.
/// </summary>
public readonly record struct MatLoad(double Load, double Back, double Right)
{
    /// <summary>Front left, front right, back left, back right.</summary>
    public static IReadOnlyList<string> CornerChannels { get; } = ["load_fl", "load_fr", "load_bl", "load_br"];

    public static MatLoad OfCorners(double frontLeft, double frontRight, double backLeft, double backRight)
    {
        var load = frontLeft + frontRight + backLeft + backRight;
        return load > 0
            ? new(load, ((backLeft + backRight) / load) - 0.5, ((frontRight + backRight) / load) - 0.5)
            : default;
    }

    /// <summary>
    /// Reads a frame as the pipeline keeps it, without allocating. The first row is the front, and the load is in the
    /// cells' own unit.
    /// </summary>
    public static MatLoad OfGrid(ReadOnlySpan<char> grid)
    {
        var load = 0.0;
        var back = 0.0;
        var right = 0.0;
        var rows = 0;
        var columns = 0;
        var body = grid.Trim("[]");
        foreach (var row in body.Split("],["))
        {
            var cells = body[row];
            columns = 0;
            foreach (var cell in cells.Split(','))
            {
                var value = ParseCell(cells[cell]);
                if (value > 0)
                {
                    load += value;
                    back += value * (rows + 0.5);
                    right += value * (columns + 0.5);
                }

                columns++;
            }

            rows++;
        }

        return load > 0 && double.IsFinite(back + right + load)
            ? new(load, (back / load / rows) - 0.5, (right / load / columns) - 0.5)
            : default;
    }

    /// <summary>The centre of pressure, in cm from the middle of the mat.</summary>
    public SwayPoint At(long time, MatSize size) => new(time, Back * size.LengthCm, Right * size.WidthCm, Load);

    // Most cells are empty, and need no parsing.
    private static double ParseCell(ReadOnlySpan<char> text) =>
        text is not "0" && double.TryParse(text, CultureInfo.InvariantCulture, out var value) ? value : 0;
}
