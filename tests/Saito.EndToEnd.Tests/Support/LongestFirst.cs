using Saito.EndToEnd.Tests.Support;
using Xunit.Sdk;
using Xunit.v3;

[assembly: TestCollectionOrderer(typeof(LongestFirst))]

namespace Saito.EndToEnd.Tests.Support;

/// <summary>Starts the classes that take longest first, so that a run does not end with one of them alone.</summary>
public sealed class LongestFirst : ITestCollectionOrderer
{
    private static readonly string[] SlowFolders = [".Browser.", ".Alerts.", ".Clocks.", ".Faults."];

    public IReadOnlyCollection<TTestCollection> OrderTestCollections<TTestCollection>(
        IReadOnlyCollection<TTestCollection> testCollections
    )
        where TTestCollection : ITestCollection =>
        [.. testCollections.OrderBy(collection => Rank(collection.TestCollectionDisplayName))];

    private static int Rank(string collectionName)
    {
        var rank = Array.FindIndex(SlowFolders, folder => collectionName.Contains(folder, StringComparison.Ordinal));
        return rank < 0 ? SlowFolders.Length : rank;
    }
}
