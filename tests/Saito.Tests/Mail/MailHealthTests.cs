using MailKit.Security;
using Saito.Classroom.Attendance;
using Saito.Classroom.Mail;
using SmtpServer.Protocol;

namespace Saito.Tests.Mail;

public sealed class MailHealthTests : IDisposable
{
    private readonly TestSchool _school = new();
    private readonly Mailbox _mailbox = new();
    private readonly CancellationTokenSource _stop = new();

    public void Dispose()
    {
        _stop.Cancel();
        _stop.Dispose();
        _school.Dispose();
    }

    [Fact]
    public void MailThatWasSentIsNoProblem()
    {
        _mailbox.Start(_stop.Token);

        Assert.Empty(SendAnArrivalMail("127.0.0.1").Problems());
        Assert.Single(_mailbox.Taken);
    }

    [Fact]
    public void MailThatWaitsForAServerToBeSetIsReported() =>
        Assert.Contains("no mail server, so 1 e-mail", Assert.Single(SendAnArrivalMail(host: null).Problems()).Text);

    [Theory]
    [InlineData(SmtpReplyCode.Unavailable, "did not take 1 e-mail")]
    [InlineData(SmtpReplyCode.MailboxUnavailable, "gave up on 1 e-mail")]
    public void RefusedMailIsReportedWithoutTheFamilysAddress(SmtpReplyCode refusal, string words)
    {
        _mailbox.Answer = new SmtpResponse(refusal, "No mail for parent11@example.org");
        _mailbox.Start(_stop.Token);

        var problem = Assert.Single(SendAnArrivalMail("127.0.0.1").Problems());

        Assert.Contains(words, problem.Text);
        Assert.DoesNotContain("parent11", problem.Text);
    }

    [Fact]
    public void AProblemWithMailIsForgottenAfterADay()
    {
        var health = SendAnArrivalMail(host: null);

        _school.Pass(minutes: 24 * 60);
        health.Refresh();

        Assert.Empty(health.Problems());
    }

    private MailHealth SendAnArrivalMail(string? host)
    {
        var options = new MailOptions
        {
            Host = host,
            Port = _mailbox.Port,
            Security = SecureSocketOptions.None,
            From = "office@example.org",
        };
        var outbox = new Outbox(_school.School, _school.Clock, options);
        _school.CheckIns.Set(11, present: true, "teacher");
        _school.Pass(minutes: 1);
        new ArrivalMail(_school.School, _school.Clock, _school.CheckIns).Write(false);
        outbox.Send(CancellationToken.None);

        var health = new MailHealth(outbox, _school.Clock);
        health.Refresh();
        return health;
    }
}
