namespace Saito.Storage.Archive;

/// <summary>What a job does. The numbers are stored.</summary>
public enum JobKind
{
    Archive = 0,
    Restore = 1,
    Verify = 2,
    Erase = 3,
    Reconcile = 4,
    Salvage = 5,
}
