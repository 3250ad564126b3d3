using Saito.Diagnostics.Doctor;

namespace Saito.Tests.Diagnostics;

internal static class FindingChecks
{
    public static Finding About(this IEnumerable<Finding> findings, string subject) =>
        Assert.Single(findings, finding => finding.Subject == subject);

    /// <summary>It has this verdict and these words, and says what to do unless it is sound.</summary>
    public static void Is(this Finding finding, string verdict, string words)
    {
        Assert.Contains(words, $"{finding.Found} {finding.Advice}", StringComparison.Ordinal);
        Assert.Equal((verdict, verdict == "Sound"), (finding.Verdict.ToString(), string.IsNullOrEmpty(finding.Advice)));
    }
}
