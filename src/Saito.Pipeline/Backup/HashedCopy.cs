using System.Security.Cryptography;

namespace Saito.Pipeline.Backup;

/// <summary>Copies streams through one buffer, and gives the size and SHA-256 of each.</summary>
internal sealed class HashedCopy(CancellationToken cancel)
{
    private readonly byte[] _buffer = new byte[256 << 10];

    public BackupEntry Run(string name, Stream from, Stream to)
    {
        using var hash = IncrementalHash.CreateHash(HashAlgorithmName.SHA256);
        var bytes = 0L;
        while (true)
        {
            var read = from.Read(_buffer);
            if (read == 0)
            {
                return new BackupEntry(name, bytes, Convert.ToHexStringLower(hash.GetHashAndReset()));
            }

            cancel.ThrowIfCancellationRequested();
            hash.AppendData(_buffer, 0, read);
            to.Write(_buffer, 0, read);
            bytes += read;
        }
    }
}
