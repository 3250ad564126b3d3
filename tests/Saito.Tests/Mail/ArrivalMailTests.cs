using MailKit.Security;
using Saito.Classroom.Attendance;
using Saito.Classroom.Mail;
using Saito.Storage.School;
using SmtpServer.Protocol;

namespace Saito.Tests.Mail;

public sealed class ArrivalMailTests : IDisposable
{
    private readonly Mailbox _mailbox = new();
    private readonly CancellationTokenSource _stop = new();

    public static TheoryData<string> Stores => Backend.BothStores;

    public void Dispose()
    {
        _stop.Cancel();
        _stop.Dispose();
    }

    [Theory]
    [MemberData(nameof(Stores))]
    public void ParentsHearOfAnArrivalAnAbsenceAndALateArrivalOnceEach(string store)
    {
        using var backend = new Backend(store);
        using var school = new TestSchool(backend);
        _mailbox.Start(_stop.Token);

        school.Send("door-1", """{"checkin":"011"}""");
        school.Send("door-2", """{"checkin":11}""");
        school.Send("door-2", """[{"checkin":-12},{"checkin":99}]""");
        Assert.Equal(["parent11@example.org: 陈 Zoë has arrived"], MailAfter(school, minutes: 1));
        Assert.Equal(99, Assert.Single(school.CheckIns.UnknownScans).Id);
        Assert.Empty(MailAfter(school, minutes: 60));
        Assert.Equal(["parent12@example.org: Ben has not arrived"], MailAfter(school, minutes: 1));
        school.CheckIns.Set(12, present: true, "teacher");
        Assert.Equal(["parent12@example.org: Correction: Ben has arrived"], MailAfter(school, minutes: 1));
        Assert.Empty(MailAfter(school, minutes: 30));
    }

    [Fact]
    public void AHubThatIsDownPutsOffTheEmailOfAbsenceButDoesNotStopIt()
    {
        using var school = new TestSchool();
        _mailbox.Start(_stop.Token);
        school.Store.Outbox.Add(
            new EmailMessage
            {
                CreatedAt = school.Clock.Now,
                Recipient = "Nurse <nurse@example.org>",
                Subject = "Urgent",
                Body = "",
            }
        );

        Assert.Contains(
            "nurse@example.org",
            Assert.Single(MailAfter(school, minutes: 70, hubIsDown: true)),
            StringComparison.Ordinal
        );
        Assert.Equal(2, MailAfter(school, minutes: 8, hubIsDown: true).Count);
    }

    [Fact]
    public void AHolidaySendsNothingAndNorDoesATapThatIsUndone()
    {
        using var school = new TestSchool();
        _mailbox.Start(_stop.Token);
        school.Send("door", """{"checkin":11}""");
        Assert.Empty(MailAfter(school, minutes: 0.1));
        school.CheckIns.Set(11, present: false, "teacher");
        school.Send("door", """{"checkin":99}""");
        Assert.Empty(MailAfter(school, minutes: 5));

        school.School.ChangeRoster(
            (_, change) =>
                change.Add(
                    new Holiday
                    {
                        Name = "Closed",
                        FirstDay = school.Clock.Today.DayNumber,
                        LastDay = school.Clock.Today.DayNumber,
                    }
                )
        );
        school.CheckIns.Set(11, present: true, "teacher");

        Assert.Empty(MailAfter(school, minutes: 70));
    }

    [Fact]
    public void AnEmailWaitsForAServerThatIsDownOrBusyAndARefusedOneIsNotRetried()
    {
        using var school = new TestSchool();
        school.CheckIns.Set(11, present: true, "teacher");
        Assert.Throws<IOException>(() => MailAfter(school, minutes: 1));

        _mailbox.Start(_stop.Token);
        _mailbox.Answer = new SmtpResponse(SmtpReplyCode.InsufficientStorage, "later");
        Assert.Empty(MailAfter(school, minutes: 1));
        _mailbox.Answer = SmtpResponse.Ok;
        Assert.Empty(MailAfter(school, minutes: 0.1));
        Assert.Single(MailAfter(school, minutes: 2));

        school.CheckIns.Set(12, present: true, "teacher");
        _mailbox.Answer = SmtpResponse.MailboxUnavailable;
        Assert.Empty(MailAfter(school, minutes: 1));
        _mailbox.Answer = SmtpResponse.Ok;
        Assert.Empty(MailAfter(school, minutes: 15));
        Assert.Equal([MailState.Failed, MailState.Sent], Outbox(school).Newest(5).Select(email => email.State));
    }

    [Fact]
    public void AnEmailIsMarkedBeforeItIsHandedOverSoARestartNeverSendsItTwice()
    {
        using var school = new TestSchool();
        _mailbox.Start(_stop.Token);
        EmailMessage? atCrash = null;
        _mailbox.OnMessage = () => atCrash = Outbox(school).Newest(1)[0];
        school.CheckIns.Set(11, present: true, "teacher");
        Assert.Single(MailAfter(school, minutes: 1));

        Assert.True(school.Store.Outbox.TryUpdate(Outbox(school).Newest(1)[0], atCrash!));

        Assert.Empty(MailAfter(school, minutes: 15));
        Outbox(school).SendAgain(atCrash!.Id);
        Assert.Single(MailAfter(school, minutes: 0));
    }

    private Outbox Outbox(TestSchool school) =>
        new(
            school.School,
            school.Clock,
            new MailOptions
            {
                Host = "127.0.0.1",
                Port = _mailbox.Port,
                Security = SecureSocketOptions.None,
                From = "School <office@example.org>",
            }
        );

    /// <summary>Runs the tasks with new objects, as after a restart. Returns what the mail server took.</summary>
    private List<string> MailAfter(TestSchool school, double minutes, bool hubIsDown = false)
    {
        school.Pass(minutes);
        school.Pipeline.Settle();
        school.CheckIns.ReadScans(school.CheckIns.Scans);
        new ArrivalMail(school.School, school.Clock, school.CheckIns).Write(hubIsDown);
        Outbox(school).Send(CancellationToken.None);
        List<string> taken = [.. _mailbox.Taken];
        _mailbox.Taken.Clear();
        return taken;
    }
}
