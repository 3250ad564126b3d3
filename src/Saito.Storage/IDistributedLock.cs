namespace Saito.Storage;

/// <summary>A lock among the servers of one database. It also ends if its holder dies or loses the database.</summary>
public interface IDistributedLock : IDisposable
{
    /// <summary>Throws <see cref="StoreException"/> if the lock has been lost.</summary>
    void EnsureHeld();
}
