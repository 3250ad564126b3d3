namespace Saito.Tests.Structure.Planted.Below;

internal static class Inner
{
    public static async Task<int> UseAfterAnAwait()
    {
        await Task.Yield();
        return Outer.Value();
    }
}
