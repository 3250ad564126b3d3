using Saito.Classroom.Mail;
using Saito.Pipeline.Monitoring;

namespace Saito.Classroom.Alerts.Board;

/// <summary>
/// Says whether an unanswered urgent alert reaches anyone, by the settings and, in a running server, by the last
/// attempts. An e-mail that fails after the outbox took it is reported by the mail.
/// </summary>
public sealed class EscalationHealth(EscalationOptions escalation, MailOptions mail, Escalation? running = null)
    : IHealthCheck
{
    public string Part => "Escalation";

    public IEnumerable<HealthProblem> Problems()
    {
        foreach (var failure in running?.Failures() ?? [])
        {
            yield return HealthProblem.Fault(failure);
        }

        var usesMail = escalation.Addresses().Length > 0;
        if (usesMail && string.IsNullOrEmpty(mail.Host))
        {
            yield return HealthProblem.Fault(
                $"Unanswered alerts are to be mailed, and there is no mail server. {MailOptions.HowToSetUp}"
            );
        }

        if (!usesMail && escalation.Webhook is null)
        {
            yield return HealthProblem.Warning(
                "If nobody answers an urgent alert on a screen, nobody else is told. "
                    + "Set Escalation:To or Escalation:Webhook."
            );
        }
    }
}
