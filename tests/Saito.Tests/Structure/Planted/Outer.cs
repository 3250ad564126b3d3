using Saito.Tests.Structure.Planted.Below;

namespace Saito.Tests.Structure.Planted;

/// <summary>With <see cref="Inner"/>, a cycle between two folders, for the architecture test to find.</summary>
internal static class Outer
{
    public static int Value() => 1;

    public static Func<Task<int>> UseInsideALambda() => () => Inner.UseAfterAnAwait();
}
