using Microsoft.AspNetCore.Mvc;
using Saito.Classroom.Lessons;
using Saito.Storage.School;

namespace Saito.Server.Dashboard.Pages.Class;

[RequestSizeLimit(Videos.MostBytes)]
[RequestFormLimits(MultipartBodyLengthLimit = Videos.MostBytes)]
internal sealed class PlanModel(LessonEdits lessons, Videos videos) : ClassPage
{
    public async Task<IActionResult> OnPostAsync(List<Step> steps)
    {
        var oldVideos = State.PlanOf(Class.Id).Select(phase => phase.Video).OfType<string>().ToList();
        var plan = new List<Phase>();
        foreach (var step in steps.Where(step => !string.IsNullOrWhiteSpace(step.Name)).OrderBy(step => step.Order))
        {
            var video = step.Upload is null
                ? oldVideos.Find(name => name == step.Video)
                : await videos.SaveAsync(step.Upload);
            plan.Add(
                new Phase
                {
                    Name = step.Name!,
                    Kind = step.Kind,
                    Minutes = step.Minutes,
                    Video = video,
                }
            );
        }

        var redirect = await ChangeAsync(() => lessons.SavePlan(Class.Id, plan), $"Changed the plan of {Class.Name}");
        foreach (var unused in oldVideos.Except(plan.Select(phase => phase.Video).OfType<string>()))
        {
            videos.Delete(unused);
        }
        return redirect;
    }

    public sealed record Step(
        double Order,
        string? Name,
        PhaseKind Kind,
        int Minutes,
        string? Video,
        IFormFile? Upload
    );
}
