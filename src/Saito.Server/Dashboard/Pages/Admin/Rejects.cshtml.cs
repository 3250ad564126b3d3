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
        const int MaxShown = 200;
        Rejects = await QueryAsync(() => store.Rejects.Newest(device, MaxShown));
        var wearers = await WearersAsync();
        Audit.Look(Viewer, "Viewed the rejects", wearers.DefaultIfEmpty());
    }

    /// <summary>The students who wore the devices when their values were rejected.</summary>
    private async Task<IEnumerable<long>> WearersAsync()
    {
        if (Rejects.Count == 0)
        {
            return [];
        }

        var range = new TimeRange(Rejects.Min(reject => reject.Time), UnixTime.End);
        var worn = await QueryAsync(() => assignments.During(range));
        var times = Rejects.ToLookup(reject => reject.Device, reject => reject.Time);
        return worn.Where(assignment => times[assignment.Device].Any(assignment.Range.Contains))
            .Select(assignment => assignment.StudentId);
    }
}
