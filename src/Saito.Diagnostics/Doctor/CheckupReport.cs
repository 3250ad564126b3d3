namespace Saito.Diagnostics.Doctor;

/// <summary>All that <c>saito doctor</c> found. This is what <c>--json</c> writes.</summary>
public sealed record CheckupReport(List<Drive> Drives, List<Finding> Findings)
{
    public bool IsSound => !Findings.Exists(finding => finding.Verdict == Verdict.Fault);
}
