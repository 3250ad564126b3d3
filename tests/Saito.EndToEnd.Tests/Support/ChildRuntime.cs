using System.Runtime.CompilerServices;

namespace Saito.EndToEnd.Tests.Support;

/// <summary>Settings of .NET that the servers started by the tests inherit. The benchmarks do not use them.</summary>
internal static class ChildRuntime
{
    /// <summary>Hundreds of short-lived servers compile their code, which is quicker without this hardening.</summary>
    [ModuleInitializer]
    internal static void SpeedUpCompiling() => Environment.SetEnvironmentVariable("DOTNET_EnableWriteXorExecute", "0");
}
