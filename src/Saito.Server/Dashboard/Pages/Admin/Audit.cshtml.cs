using Saito.Storage.School;

namespace Saito.Server.Dashboard.Pages.Admin;

internal sealed class AuditModel : SaitoPage
{
    public const int PageSize = 500;

    public List<AuditEntry> Entries { get; private set; } = [];

    public async Task OnGetAsync(long? student, long? before) =>
        Entries = await QueryAsync(() => Audit.Newest(student, before ?? long.MaxValue, PageSize));
}
