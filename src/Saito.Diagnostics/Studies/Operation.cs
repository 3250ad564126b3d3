namespace Saito.Diagnostics.Studies;

public enum Operation
{
    Insert,
    Select,
    Archive,
}
