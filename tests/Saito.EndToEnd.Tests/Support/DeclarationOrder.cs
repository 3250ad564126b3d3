using Xunit.Sdk;
using Xunit.v3;

namespace Saito.EndToEnd.Tests.Support;

/// <summary>Runs a class's tests from the top of its file to the bottom.</summary>
public sealed class DeclarationOrder : ITestCaseOrderer
{
    public IReadOnlyCollection<TTestCase> OrderTestCases<TTestCase>(IReadOnlyCollection<TTestCase> testCases)
        where TTestCase : notnull, ITestCase =>
        [.. testCases.OrderBy(testCase => ((IXunitTestCase)testCase).TestMethod.Method.MetadataToken)];
}
