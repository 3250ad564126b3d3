using Saito.Classroom.Alerts.Board;
using Saito.Classroom.Mail;
using Saito.Diagnostics.Doctor;
using Saito.Pipeline.Monitoring;

namespace Saito.Tests.Alerts;

public sealed class EscalationHealthTests
{
    [Theory]
    [InlineData("", null, null, HealthLevel.Warning)]
    [InlineData("", null, "mail", HealthLevel.Warning)]
    [InlineData("nurse@example.org", null, null, HealthLevel.Fault)]
    [InlineData("nurse@example.org", null, "mail", HealthLevel.Healthy)]
    [InlineData("", "https://pager.example.org", null, HealthLevel.Healthy)]
    public void EscalationIsHealthyOnlyIfItCanReachSomeone(
        string to,
        string? webhook,
        string? mailHost,
        HealthLevel expected
    )
    {
        var escalation = new EscalationOptions { To = to, Webhook = webhook is null ? null : new Uri(webhook) };

        var health = PartHealth.Of(new EscalationHealth(escalation, new MailOptions { Host = mailHost }));

        Assert.Equal(expected, health.Level);
    }

    [Fact]
    public void DoctorMissesAMailServerOnceAndAsAFaultIfEscalationNeedsIt()
    {
        var mail = new MailOptions();
        var health = new EscalationHealth(new EscalationOptions { To = "nurse@example.org" }, mail);
        var escalation = new Finding(Verdict.Fault, "Escalation", health.Problems().Single().Text, Advice: null);
        var other = Finding.Sound("Database", "It can be read.");

        var findings = MailFindings.WithoutRepeats([other, MailFindings.Of(mail, problem: null), escalation]);

        Assert.Equal([other, escalation], findings);
    }
}
