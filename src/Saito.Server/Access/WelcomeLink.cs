using System.Text;
using Saito.Pipeline.Devices;
using Saito.Server.Hosting;

namespace Saito.Server.Access;

/// <summary>The link that a start prints. It makes the first admin and then stops working. In the demo, it signs in.</summary>
internal sealed class WelcomeLink(Settings settings)
{
    private readonly string _code = Tokens.New();

    public long? DemoAccount { get; set; }

    public Uri Url => new(ServerAddress.Load(settings.Data).Http, $"/welcome?code={_code}");

    public bool Matches(string? code) => Tokens.Matches(Encoding.UTF8.GetBytes(code ?? ""), Tokens.Hash(_code));
}
