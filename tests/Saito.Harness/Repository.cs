namespace Saito.Harness;

public static class Repository
{
    public static readonly string Root = Ancestors().First(folder => File.Exists(Path.Combine(folder, "Saito.sln")));

    /// <summary>
    /// Public recordings, which are not part of the project: the folder in SAITO_TEST_DATA, or shared/data beside the
    /// checkout.
    /// </summary>
    public static readonly string Recordings = Environment.GetEnvironmentVariable("SAITO_TEST_DATA")
        ?? Path.GetFullPath(Path.Combine(Root, "..", "shared", "data"));

    public static string NoRecordings =>
        $"There are no recordings in {Recordings}. Set SAITO_TEST_DATA to their folder.";

    private static IEnumerable<string> Ancestors()
    {
        for (var folder = AppContext.BaseDirectory; folder is not null; folder = Path.GetDirectoryName(folder))
        {
            yield return folder;
        }
    }
}
