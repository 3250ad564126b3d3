namespace Saito.Diagnostics.Databases;

public enum FileRole
{
    Data = 0,
    Log = 1,
    Archive = 2,
}
