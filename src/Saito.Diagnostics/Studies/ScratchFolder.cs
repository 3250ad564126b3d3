namespace Saito.Diagnostics.Studies;

/// <summary>A new folder inside another, which disposing removes.</summary>
internal sealed class ScratchFolder(string parent) : IDisposable
{
    public string Path { get; } =
        Directory.CreateDirectory(System.IO.Path.Combine(parent, $"saito-bench-{Guid.NewGuid():N}"[..24])).FullName;

    public void Dispose() => Directory.Delete(Path, recursive: true);
}
