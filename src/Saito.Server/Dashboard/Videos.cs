using Saito.Classroom;
using Saito.Pipeline;
using Saito.Server.Configuration;

namespace Saito.Server.Dashboard;

/// <summary>The videos of the phases, kept in the data folder so that they play with no internet.</summary>
internal sealed class Videos(Settings settings)
{
    public const int MostBytes = 500 << 20;

    private readonly string _folder = Path.Combine(settings.Data, "videos");

    /// <summary>Returns the name that the video is kept under, which owes nothing to the name that it came with.</summary>
    public async Task<string> SaveAsync(IFormFile video)
    {
        var extension = Path.GetExtension(video.FileName).ToLowerInvariant();
        SchoolException.Unless(extension is ".mp4" or ".webm", "A video has to be an .mp4 or .webm file.");
        Disk.CreateFolder(_folder);
        var name = $"{Guid.NewGuid():N}{extension}";
        await using var file = Disk.OpenToWrite(Path.Combine(_folder, name));
        await video.CopyToAsync(file);
        return name;
    }

    public void Delete(string name) => File.Delete(Path.Combine(_folder, name));

    public IResult Serve(string name) =>
        Guid.TryParse(Path.GetFileNameWithoutExtension(name), out _)
        && Path.GetFileName(name) == name
        && File.Exists(Path.Combine(_folder, name))
            ? Results.File(
                Path.Combine(_folder, name),
                $"video/{Path.GetExtension(name)[1..]}",
                enableRangeProcessing: true
            )
            : Results.NotFound();
}
