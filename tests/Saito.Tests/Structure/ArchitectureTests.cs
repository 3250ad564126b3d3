using System.Text.RegularExpressions;
using ArchUnitNET.Domain;
using ArchUnitNET.Fluent.Slices;
using ArchUnitNET.Loader;
using Saito.Tests.Structure.Planted;

namespace Saito.Tests.Structure;

/// <summary>Reads the compiled code, in which a folder is a namespace, and checks who uses whom.</summary>
public sealed class ArchitectureTests
{
    // Each project may use only those before it.
    private static readonly string[] Projects = ["Storage", "Pipeline", "Classroom", "Diagnostics", "Server"];

    private static readonly Architecture Code = new ArchLoader().LoadAssemblies([.. Projects.Select(Load)]).Build();

    [Fact]
    public void ProjectsPointOneWay()
    {
        for (var i = 0; i < Projects.Length - 1; i++)
        {
            var later = string.Join('|', Projects[(i + 1)..]);
            Assert.Empty(Uses(Projects[i], $@"Saito\.({later})"));
        }
    }

    [Fact]
    public void FoldersPointOneWay()
    {
        var cycles = CyclesIn(Code);

        Assert.True(cycles.Length == 0, cycles);
    }

    [Fact]
    public void APlantedCycleIsFound()
    {
        var planted = new ArchLoader()
            .LoadNamespacesWithinAssembly(typeof(Outer).Assembly, typeof(Outer).Namespace!)
            .Build();

        Assert.Contains("Planted.Below", CyclesIn(planted));
    }

    [Theory]
    [InlineData("MQTTnet", "Server")]
    [InlineData(@"Microsoft\.AspNetCore", "Diagnostics", "Server")]
    [InlineData(@"Microsoft\.Data\.SqlClient", "Storage", "Diagnostics")]
    [InlineData(@"Microsoft\.Data\.Sqlite", "Storage", "Diagnostics")]
    [InlineData("Dapper", "Storage", "Diagnostics")]
    public void ALibraryIsUsedOnlyByItsProjects(string library, params string[] expected) =>
        Assert.Equal(expected, Projects.Where(project => Uses(project, library).Count > 0));

    private static string CyclesIn(Architecture code)
    {
        var rule = SliceRuleDefinition.Slices().Matching("Saito.(*)").Should().BeFreeOfCycles();
        var failures = rule.Evaluate(code).Where(result => !result.Passed);
        return string.Join('\n', failures.Select(result => result.Description));
    }

    private static System.Reflection.Assembly Load(string project) =>
        System.Reflection.Assembly.Load(project == "Server" ? "saito" : $"Saito.{project}");

    /// <summary>Lists each use, by a project's types, of a namespace or one below it.</summary>
    private static List<string> Uses(string project, string namespacePattern)
    {
        var used = new Regex($@"^{namespacePattern}(\.|$)");
        return Code
            .Types.Where(type => type.FullName.StartsWith($"Saito.{project}.", StringComparison.Ordinal))
            .SelectMany(type => type.Dependencies)
            .Where(dependency => used.IsMatch(dependency.Target.FullName))
            .Select(dependency => $"{dependency.Origin.FullName} uses {dependency.Target.FullName}")
            .Distinct()
            .ToList();
    }
}
