using System.Text;
using Saito.Pipeline;
using Saito.Pipeline.Devices;
using Saito.Server.Configuration;

namespace Saito.Server.Access;

/// <summary>The bearer token in the data folder. Deleting the file makes the next start issue another.</summary>
internal sealed class AdminToken
{
    private readonly byte[] _hash;

    public AdminToken(Settings settings)
    {
        var path = PathIn(settings.Data);
        if (!File.Exists(path) || Read(settings.Data).Length == 0)
        {
            Disk.Replace(path, Encoding.ASCII.GetBytes(Tokens.New()));
        }

        _hash = Tokens.Hash(Read(settings.Data));
    }

    public static string Read(string dataFolder) => File.ReadAllText(PathIn(dataFolder)).Trim();

    public bool Matches(string token) => Tokens.Matches(Encoding.UTF8.GetBytes(token), _hash);

    private static string PathIn(string dataFolder) => Path.Combine(dataFolder, "admin.token");
}
