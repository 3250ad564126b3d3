using Microsoft.AspNetCore.Mvc;
using Saito.Classroom;
using Saito.Classroom.Lessons;
using Saito.Storage;
using Saito.Storage.School;

namespace Saito.Server.Dashboard.Pages.Class;

[RequestSizeLimit(MostRequestBytes)]
[RequestFormLimits(MultipartBodyLengthLimit = MostRequestBytes)]
internal sealed class PlanModel(Videos videos) : ClassPage
{
    // Room for the form around the videos.
    private const int MostRequestBytes = Videos.MostBytes + (1 << 20);

    public async Task<IActionResult> OnPostAsync(List<Step> steps)
    {
        var oldVideos = VideosInUse();
        var newVideos = new List<string>();
        var plan = new List<(Phase, int)>();
        try
        {
            foreach (var (index, step) in steps.Index().OrderBy(row => row.Item.Order))
            {
                if (string.IsNullOrWhiteSpace(step.Name))
                {
                    SchoolException.Unless(step.Upload is null, "Name the step of this video.", $"steps[{index}].Name");
                    continue;
                }

                SchoolException.InField($"steps[{index}].Minutes", () => PlanEdits.CheckMinutes(step.Minutes));
                var video = oldVideos.Find(name => name == step.Video);
                if (step.Upload is not null)
                {
                    video = await videos.SaveAsync(step.Upload);
                    newVideos.Add(video);
                }

                var phase = new Phase
                {
                    Name = step.Name,
                    Kind = step.Kind,
                    Minutes = step.Minutes,
                    Video = video,
                };
                plan.Add((phase, index));
            }

            return await ChangeAsync(
                (state, change) => change.SavePlan(state, Class.Id, plan),
                $"Changed the plan of {Class.Name}"
            );
        }
        catch (StoreException)
        {
            // The database may have taken the plan before it failed, and the plan would then need these.
            newVideos.Clear();
            throw;
        }
        finally
        {
            // These are the replaced videos if the plan was saved, and the new ones if it was not.
            foreach (var unused in oldVideos.Concat(newVideos).Except(VideosInUse()))
            {
                videos.Delete(unused);
            }
        }
    }

    protected override Dictionary<string, string> StoredValues(SchoolState state)
    {
        var values = new Dictionary<string, string>();
        foreach (var (index, step) in state.PlanOf(Class.Id).Index())
        {
            // The start of a video's random name is enough to tell it from the one that it replaced.
            var video = step.Video is null ? "" : $", with video {step.Video[..6]}";
            values[$"Step {index + 1}"] = $"{step.Name} ({step.Kind}, {step.Minutes} min){video}";
        }

        return values;
    }

    private List<string> VideosInUse() => [.. State.PlanOf(Class.Id).Select(step => step.Video).OfType<string>()];

    public sealed record Step(
        double Order,
        string? Name,
        PhaseKind Kind,
        int Minutes,
        string? Video,
        IFormFile? Upload
    );
}
