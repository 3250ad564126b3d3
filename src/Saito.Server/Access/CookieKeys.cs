using System.Xml.Linq;
using Microsoft.AspNetCore.DataProtection.Repositories;
using Saito.Classroom;
using Saito.Storage.School;

namespace Saito.Server.Access;

/// <summary>
/// Keeps the cookies' keys with the accounts, so that a sign-in holds on every server of a database, and needs no call
/// to it.
/// </summary>
internal sealed class CookieKeys(School school) : IXmlRepository
{
    private int _knownKeys;

    public IReadOnlyCollection<XElement> GetAllElements()
    {
        var keys = school.LoadedState.CookieKeys;
        _knownKeys = keys.Count;
        return [.. keys.Select(key => XElement.Parse(key.KeyXml))];
    }

    /// <summary>Of two servers that each make the next key, one wins, and the other then reads that key.</summary>
    public void StoreElement(XElement element, string friendlyName)
    {
        var next = new CookieKey { Id = _knownKeys + 1, KeyXml = element.ToString(SaveOptions.DisableFormatting) };
        school.ChangeRoster(
            (state, change) =>
            {
                if (state.CookieKeys.All(key => key.Id != next.Id))
                {
                    change.Add(next);
                }
            }
        );
    }
}
