namespace Saito.Harness;

/// <summary>A temporary folder that removes itself.</summary>
public sealed class Scratch : IDisposable
{
    public string Path { get; } = Directory.CreateTempSubdirectory("saito-").FullName;

    public string this[string name] => System.IO.Path.Combine(Path, name);

    public static long SizeOf(string folder, string pattern = "*") =>
        new DirectoryInfo(folder).EnumerateFiles(pattern, SearchOption.AllDirectories).Sum(file => file.Length);

    public void Dispose() => Directory.Delete(Path, recursive: true);
}
