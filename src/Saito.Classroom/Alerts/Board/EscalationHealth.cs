using Saito.Classroom.Mail;
using Saito.Pipeline.Monitoring;

namespace Saito.Classroom.Alerts.Board;

/// <summary>
/// Says whether the settings let an unanswered urgent alert reach anyone. An e-mail or a webhook call that fails is
/// reported by the mail and by the periodic task that makes the call.
/// </summary>
public sealed class EscalationHealth(EscalationOptions escalation, MailOptions mail) : IHealthCheck
{
    public string Part => "Escalation";

    public IEnumerable<HealthProblem> Problems()
    {
        var usesMail = escalation.Addresses().Length > 0;
        if (usesMail && string.IsNullOrEmpty(mail.Host))
        {
            yield return HealthProblem.Fault(
                "Unanswered alerts are to be mailed, and there is no mail server. Set Smtp:Host and Smtp:From."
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
