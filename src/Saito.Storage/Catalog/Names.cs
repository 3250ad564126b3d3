using System.Security.Cryptography;
using System.Text;

namespace Saito.Storage.Catalog;

internal static class Names
{
    /// <summary>
    /// Names are unique, and looked up, by this hash. SQL Server's own comparison would join names
    /// that differ in case, in trailing spaces or in characters that its collation does not know.
    /// </summary>
    public static byte[] Hash(string name) => SHA256.HashData(Encoding.UTF8.GetBytes(name));
}
