using Saito.Storage;
using Saito.Storage.Catalog;

namespace Saito.Server.Dashboard.Pages.Admin;

internal sealed class RejectsModel(Store store) : SaitoPage
{
    public List<Reject> Rejects { get; private set; } = [];

    public async Task OnGetAsync(string? device) => Rejects = await QueryAsync(() => store.Rejects.Newest(device, 200));
}
