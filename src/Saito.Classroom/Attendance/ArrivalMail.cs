using Saito.Storage;
using Saito.Storage.School;

namespace Saito.Classroom.Attendance;

/// <summary>
/// Works out, from today's facts alone, which letters should exist, and adds those that do not.
/// A letter's id stands for its student, day, kind and address, so no restart or second server can add it twice.
/// </summary>
public sealed class ArrivalMail(School school, SchoolClock clock, CheckIns checkIns)
{
    /// <summary>Time to undo a tap on the wrong name before a parent is told.</summary>
    public const long UndoTime = 30 * UnixTime.Second;

    private const long HubPatience = 15 * UnixTime.Minute;

    /// <param name="scansMayWait">Whether a hub may be holding scans. Nobody is then reported missing for a while longer.</param>
    public void Write(bool scansMayWait = false)
    {
        var (state, now) = (school.State, clock.Now);
        var today = clock.DayOf(now);
        var students = state
            .People.Values.Where(person => !person.IsAide && state.Contacts[person.Id].Any(contact => contact.Notify))
            .ToList();
        if (students.Count == 0 || state.IsHoliday(today))
        {
            return;
        }

        var arrived = checkIns.Of(today);
        var written = school
            .Tables.Newest<EmailMessage>(nameof(EmailMessage.CreatedAt), clock.At(today), long.MaxValue)
            .Select(letter => letter.Id)
            .ToHashSet();
        var letters = new Changes();
        foreach (var student in students)
        {
            var checkIn = arrived.GetValueOrDefault(student.Id);
            var lesson = FirstLesson(state, student, today);
            foreach (
                var address in state
                    .Contacts[student.Id]
                    .Where(contact => contact.Notify)
                    .Select(contact => contact.Email)
                    .Distinct(StringComparer.OrdinalIgnoreCase)
            )
            {
                long IdOf(string kind) =>
                    SchoolRow.IdOf($"{kind} {student.Id} {today.DayNumber} {address.ToUpperInvariant()}");
                void Add(string kind, string subject, string body) =>
                    letters.Add(
                        written.Contains(IdOf(kind))
                            ? []
                            :
                            [
                                new EmailMessage
                                {
                                    Id = IdOf(kind),
                                    PersonId = student.Id,
                                    CreatedAt = now,
                                    Recipient = address,
                                    Subject = subject,
                                    Body = body,
                                },
                            ]
                    );

                if (checkIn is not null && now - checkIn.Time >= UndoTime)
                {
                    var arrival =
                        $"{student.Name} arrived at {clock.Time(checkIn.Time)} on {clock.Text(now, "dddd d MMMM")}.";
                    if (written.Contains(IdOf("absent")))
                    {
                        Add(
                            "late",
                            $"Correction: {student.Name} has arrived",
                            $"{arrival} This replaces the earlier message."
                        );
                    }
                    else
                    {
                        Add("arrived", $"{student.Name} has arrived", arrival);
                    }
                }
                else if (
                    checkIn is null
                    && lesson is var (name, start, due, end)
                    && now >= due + (scansMayWait ? HubPatience : 0)
                    && now < end
                )
                {
                    Add(
                        "absent",
                        $"{(written.Contains(IdOf("arrived")) ? "Correction: " : "")}{student.Name} has not arrived",
                        $"{name} began at {clock.Time(start)} on {clock.Text(now, "dddd d MMMM")}, and {student.Name} had not checked in by {clock.Time(now)}. "
                            + "If you expected them to be here, please contact the school. You will get another message if they arrive."
                    );
                }
            }
        }

        if (!letters.IsEmpty)
        {
            school.Tables.Write(letters);
        }
    }

    /// <summary>A class that had begun before the student, or its time, was put on the roster does not count.</summary>
    private (string Name, long Start, long Due, long End)? FirstLesson(
        SchoolState state,
        Person student,
        DateOnly day
    ) =>
        (
            from member in state.Memberships[student.Id]
            from slot in state.Slots[member.ClassId]
            where slot.DayOfWeek == day.DayOfWeek
            let one = state.Classes[member.ClassId]
            let start = clock.At(day, slot.StartMinute)
            let due = start + (one.GraceMinutes * UnixTime.Minute)
            where member.Id <= start && slot.Id <= start
            orderby start
            select ((string, long, long, long)?)
                (one.Name, start, due, Math.Max(clock.At(day, slot.EndMinute), due + (60 * UnixTime.Minute)))
        ).FirstOrDefault();
}
