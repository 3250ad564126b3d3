using Saito.Storage;
using Saito.Storage.School;

namespace Saito.Classroom.Attendance;

/// <summary>
/// Works out, from today's facts alone, which e-mails should exist, and adds those that do not. An e-mail's id stands
/// for its student, day, kind and address, so no restart or second server can add it twice.
/// </summary>
public sealed class ArrivalMail(School school, SchoolClock clock, CheckIns checkIns)
{
    /// <summary>Time to undo a tap on the wrong name before a parent is told.</summary>
    public const long UndoTime = 30 * UnixTime.Second;

    private const long WaitForHub = 15 * UnixTime.Minute;
    private const long ShortestAbsenceWindow = 60 * UnixTime.Minute;

    // The kinds are part of the stored ids.
    private const string Arrived = "arrived";
    private const string Absent = "absent";
    private const string Late = "late";

    /// <param name="scansMayWait">Whether a hub may be holding scans, in which case an absence is told later.</param>
    public void Write(bool scansMayWait = false)
    {
        var state = school.State;
        var now = clock.Now;
        var today = clock.DayOf(now);
        var recipients = Recipients(state, today);
        if (recipients.Count == 0 || state.IsHoliday(today))
        {
            return;
        }

        var arrivals = checkIns.Of(today);
        var queued = school.Store.Outbox.IdsSince(clock.At(today));
        var emails = new List<EmailMessage>();
        foreach (var recipient in recipients)
        {
            var email = arrivals.TryGetValue(recipient.Student.Id, out var checkIn)
                ? OfArrival(recipient, checkIn, queued, now)
                : OfAbsence(recipient, FirstClass(state, recipient.Student, today), queued, now, scansMayWait);
            if (email is not null && !queued.Contains(email.Id))
            {
                emails.Add(email);
            }
        }

        school.Store.Outbox.Add(emails);
    }

    private static List<Recipient> Recipients(SchoolState state, DateOnly day) =>
        [
            .. from student in state.People.Values
            where !student.IsAide
            let contacts = state.Contacts[student.Id].Where(contact => contact.Notify)
            from address in contacts.Select(contact => contact.Email).Distinct(StringComparer.OrdinalIgnoreCase)
            select new Recipient(student, address, day),
        ];

    private EmailMessage? OfArrival(Recipient recipient, CheckIn checkIn, HashSet<long> queued, long now)
    {
        if (now - checkIn.Time < UndoTime)
        {
            return null;
        }

        var name = recipient.Student.Name;
        var body = $"{name} arrived at {clock.Time(checkIn.Time)} on {Date(now)}.";
        return queued.Contains(recipient.IdOf(Absent))
            ? recipient.Email(
                Late,
                $"Correction: {name} has arrived",
                $"{body} This replaces the earlier message.",
                now
            )
            : recipient.Email(Arrived, $"{name} has arrived", body, now);
    }

    private EmailMessage? OfAbsence(
        Recipient recipient,
        ExpectedClass? expected,
        HashSet<long> queued,
        long now,
        bool scansMayWait
    )
    {
        var delay = scansMayWait ? WaitForHub : 0;
        if (expected is null || now < expected.Due + delay || now >= expected.ReportUntil)
        {
            return null;
        }

        var name = recipient.Student.Name;
        var prefix = queued.Contains(recipient.IdOf(Arrived)) ? "Correction: " : "";
        var body =
            $"{expected.Name} began at {clock.Time(expected.Start)} on {Date(now)}, "
            + $"and {name} had not checked in by {clock.Time(now)}. "
            + "If you expected them to be here, please contact the school. "
            + "You will get another message if they arrive.";
        return recipient.Email(Absent, $"{prefix}{name} has not arrived", body, now);
    }

    private ExpectedClass? FirstClass(SchoolState state, Person student, DateOnly day)
    {
        var classes = new List<ExpectedClass>();
        foreach (var member in state.Memberships[student.Id])
        {
            foreach (var slot in state.Slots[member.ClassId].Where(slot => slot.DayOfWeek == day.DayOfWeek))
            {
                // An id is the time at which its row was made. A class that had begun by then does not count.
                var start = clock.At(day, slot.StartMinute);
                if (member.Id <= start && slot.Id <= start)
                {
                    var schoolClass = state.Classes[member.ClassId];
                    var due = start + (schoolClass.GraceMinutes * UnixTime.Minute);
                    var reportUntil = Math.Max(clock.At(day, slot.EndMinute), due + ShortestAbsenceWindow);
                    classes.Add(new ExpectedClass(schoolClass.Name, start, due, reportUntil));
                }
            }
        }

        return classes.MinBy(expected => expected.Start);
    }

    private string Date(long time) => clock.Text(time, "dddd d MMMM");

    private sealed record ExpectedClass(string Name, long Start, long Due, long ReportUntil);

    /// <summary>An address that is told about one student on one day.</summary>
    private sealed record Recipient(Person Student, string Address, DateOnly Day)
    {
        public long IdOf(string kind) =>
            SchoolRow.IdOf($"{kind} {Student.Id} {Day.DayNumber} {Address.ToUpperInvariant()}");

        public EmailMessage Email(string kind, string subject, string body, long now) =>
            new()
            {
                Id = IdOf(kind),
                PersonId = Student.Id,
                CreatedAt = now,
                Recipient = Address,
                Subject = subject,
                Body = body,
            };
    }
}
