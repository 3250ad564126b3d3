using Saito.Classroom;
using Saito.Pipeline;
using Saito.Server.Configuration;

namespace Saito.Server.Dashboard;

/// <summary>The videos of the phases, kept in the data folder so that they play with no internet.</summary>
internal sealed class Videos(Settings settings)
{
    public const int MostBytes = 500 << 20;

    private readonly string _folder = Path.Combine(settings.Data, "videos");

    /// <summary>
    /// Saves the video under a random name, which it returns. The uploaded name is never used in a path.
    /// </summary>
    public async Task<string> SaveAsync(IFormFile video)
    {
        var extension = Path.GetExtension(video.FileName).ToLowerInvariant();
        SchoolException.Unless(extension is ".mp4" or ".webm", "A video has to be an .mp4 or .webm file.", video.Name);
        using (var content = video.OpenReadStream())
        {
            var isVideo = extension == ".mp4" ? VideoFormat.IsWholeMp4(content) : VideoFormat.IsWebM(content);
            SchoolException.Unless(isVideo, $"{video.FileName} is not a video, or has been cut short.", video.Name);
        }

        Disk.CreateFolder(_folder);
        var name = $"{Guid.NewGuid():N}{extension}";
        try
        {
            await using var file = Disk.OpenToWrite(Path.Combine(_folder, name));
            await video.CopyToAsync(file);
        }
        catch (IOException error)
        {
            Delete(name);
            throw new SchoolException($"The video could not be stored. {error.Message}") { Field = video.Name };
        }

        return name;
    }

    public void Delete(string name) => File.Delete(Path.Combine(_folder, name));

    public IResult Serve(string name)
    {
        var isOwnName = Guid.TryParse(Path.GetFileNameWithoutExtension(name), out _) && Path.GetFileName(name) == name;
        var path = Path.Combine(_folder, name);
        if (!isOwnName || !File.Exists(path))
        {
            return Results.NotFound();
        }

        var mediaType = $"video/{Path.GetExtension(name).TrimStart('.')}";
        return Results.File(path, mediaType, enableRangeProcessing: true);
    }
}
