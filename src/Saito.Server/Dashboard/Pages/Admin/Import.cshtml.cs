using Microsoft.AspNetCore.Mvc;
using Microsoft.Extensions.Caching.Memory;
using Saito.Classroom;
using Saito.Classroom.Roster;
using Saito.Pipeline.Importing;

namespace Saito.Server.Dashboard.Pages.Admin;

// Room for the form around the file, so that one just too large gets the message that says so.
[RequestSizeLimit(4 * Sheet.MostBytes)]
internal sealed class ImportModel(IMemoryCache uploads) : SaitoPage
{
    [BindProperty]
    public Guid Upload { get; set; }

    [BindProperty]
    public DateOrder? Dates { get; set; }

    public RosterFile? Roster { get; private set; }

    public async Task OnPostUploadAsync(IFormFile? file)
    {
        SchoolException.Unless(file is not null, "Choose a file first.");
        using var bytes = new MemoryStream();
        await file.CopyToAsync(bytes);
        Upload = Guid.NewGuid();
        uploads.Set(
            Upload,
            await QueryAsync(() => Sheet.Read(bytes.ToArray(), file.FileName)),
            TimeSpan.FromMinutes(30)
        );
        await OnPostPreviewAsync();
    }

    public async Task OnPostPreviewAsync() => Roster = await QueryAsync(() => Read(State));

    public Task<IActionResult> OnPostSaveAsync()
    {
        var people = new List<long>();
        return ChangeAsync(
            (state, change) =>
            {
                var roster = Read(state);
                roster.Save(state, change);
                people.Clear();
                people.AddRange(roster.Lines.Select(line => line.Person?.Id).OfType<long>());
            },
            "Imported details",
            people,
            "/admin/roster"
        );
    }

    private RosterFile Read(SchoolState state) =>
        RosterFile.Read(
            uploads.Get<List<string[]>>(Upload)
                ?? throw new SchoolException("The preview has expired. Choose the file again."),
            Dates,
            state,
            Clock.Today
        );
}
