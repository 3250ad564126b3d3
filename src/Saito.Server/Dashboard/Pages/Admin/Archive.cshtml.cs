using Microsoft.AspNetCore.Mvc;
using Saito.Pipeline.Archiving;
using Saito.Pipeline.Jobs;
using Saito.Server.Configuration;
using Saito.Server.Http;
using Saito.Storage;
using Saito.Storage.Archive;
using Saito.Storage.Database;

namespace Saito.Server.Dashboard.Pages.Admin;

internal sealed class ArchiveModel(
    JobRunner jobRunner,
    ArchiveOptions options,
    Settings settings,
    Store store,
    DatabaseCalls database
) : SaitoPage
{
    [BindProperty]
    public DateOnly Before
    {
        get => field == default ? Clock.DayOf(Clock.Now - (long)options.Age.TotalMicroseconds) : field;
        set;
    }

    public string Schedule => settings.ArchiveSchedule;

    public DateTimeOffset? NextRun { get; private set; }

    public ArchivePreview? Preview { get; private set; }

    public List<Job> Jobs { get; private set; } = [];

    private TimeRange Range => new TimeRange(0, Clock.At(Before)).Within(TimeRange.All);

    public async Task OnPostPreviewAsync() =>
        Preview = await database.Reports.RunAsync(
            () => jobRunner.Preview(Range, HttpContext.RequestAborted),
            HttpContext.RequestAborted
        );

    public Task<IActionResult> OnPostRunAsync() =>
        ChangeAsync(() => jobRunner.Queue(JobKind.Archive, Range), "Started an archive job");

    public Task<IActionResult> OnPostVerifyAsync() =>
        ChangeAsync(() => jobRunner.Queue(JobKind.Verify, TimeRange.All), "Started a verify job");

    public Task<IActionResult> OnPostCancelAsync(long job) =>
        ChangeAsync(() => store.Jobs.TryCancel(job, Clock.Now), $"Cancelled job {job}");

    protected override async Task LoadAsync()
    {
        NextRun = await QueryAsync(() => jobRunner.NextRun());
        Jobs = await QueryAsync(() => store.Jobs.Newest(50));
    }
}
