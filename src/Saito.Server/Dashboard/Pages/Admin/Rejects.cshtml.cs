using Saito.Classroom.Lessons;
using Saito.Storage;
using Saito.Storage.Catalog;
using Saito.Storage.Database;

namespace Saito.Server.Dashboard.Pages.Admin;

internal sealed class RejectsModel(Store store, AssignmentEdits assignments) : SaitoPage
{
    public List<Reject> Rejects { get; private set; } = [];

    public async Task OnGetAsync(string? device)
    {
        Rejects = await QueryAsync(() => store.Rejects.Newest(device, 200));
        var worn =
            Rejects.Count == 0
                ? []
                : await QueryAsync(() =>
                    assignments.During(new TimeRange(Rejects.Min(reject => reject.Time), UnixTime.End))
                );
        var times = Rejects.ToLookup(reject => reject.Device, reject => reject.Time);
        Audit.Look(
            Viewer,
            "Viewed the rejects",
            worn.Where(span => times[span.Device].Any(span.Range.Contains))
                .Select(span => span.StudentId)
                .DefaultIfEmpty()
        );
    }
}
