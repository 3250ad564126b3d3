namespace Saito.Diagnostics.Doctor;

/// <summary>What was found about one thing. Unless it is sound, it also says what to do.</summary>
public sealed record Finding(Verdict Verdict, string Subject, string Found, string? Advice)
{
    public static Finding Sound(string subject, string found) => new(Verdict.Sound, subject, found, null);

    public static Finding NotChecked(string subject, string found, string advice) =>
        new(Verdict.NotChecked, subject, found, advice);

    public static Finding Warning(string subject, string found, string advice) =>
        new(Verdict.Warning, subject, found, advice);

    public static Finding Fault(string subject, string found, string advice) =>
        new(Verdict.Fault, subject, found, advice);
}
