using Saito.Classroom.Live;
using Saito.Storage;
using Saito.Storage.School;
using static Saito.Classroom.SchoolException;

namespace Saito.Classroom.Lessons;

/// <summary>
/// Says whose a device's readings are, span by span. No reading is ever moved, so any of it can be corrected later.
/// </summary>
public sealed class AssignmentEdits(School school, SchoolClock clock, LiveReadings live)
{
    /// <summary>
    /// From now on, in place of any device of the same kind that the student has.
    /// The readings up to now stay with whoever had the device.
    /// </summary>
    /// <param name="replaces">Another of the student's devices that the teacher says is no longer worn.</param>
    /// <param name="takeFrom">The class from whose lesson the teacher has agreed to take the device.</param>
    public void Give(string device, long classId, long studentId, string? replaces = null, long takeFrom = 0) =>
        school.ChangeClass(classId, (state, change) =>
        {
            Unless(IsStudentOf(state, classId, studentId), "That student is not in this class.");
            var now = clock.Now;
            if (state.AssignmentOf(device) is { } holder)
            {
                if (holder.StudentId == studentId && holder.ClassId == classId)
                {
                    return;
                }

                change.DependOn(holder.ClassId);
                Unless(
                    holder.ClassId == classId || holder.ClassId == takeFrom || state.LessonOf(holder.ClassId) is null,
                    $"{device} is in use in another class's lesson."
                );
                change.Take(holder, classId, now);
            }

            foreach (var own in state.AssignmentsOf(studentId).Where(own => own.Device != device))
            {
                if (own.Device == replaces || live.Of(device).Replaces(live.Of(own.Device)))
                {
                    change.End(own, now);
                }
            }

            change.Add(
                new Assignment
                {
                    Device = device,
                    StudentId = studentId,
                    ClassId = classId,
                    FromTime = now,
                }
            );
        });

    /// <summary>The student's devices that a new one may or may not replace, so that the teacher has to say.</summary>
    public List<string> MayReplace(string device, long studentId)
    {
        var given = live.Of(device);
        var own = school.State.AssignmentsOf(studentId).Select(assignment => assignment.Device).ToList();
        if (own.Contains(device))
        {
            return [];
        }

        return own.FindAll(other => given.Overlaps(live.Of(other)) && !given.Replaces(live.Of(other)));
    }

    public void TakeBack(string device, long classId) => school.ChangeClass(classId, (state, change) =>
        {
            if (state.StateOf(classId).Assignments.FirstOrDefault(one => one.Device == device) is { } holder)
            {
                change.End(holder, clock.Now);
            }
        });

    /// <summary>Changes whose a span was, or when it began or ended.</summary>
    public void Correct(Assignment corrected)
    {
        Unless(
            !corrected.Range.IsEmpty && corrected.FromTime <= clock.Now,
            "The span has to begin in the past, and end after it begins."
        );
        Unless(
            corrected.IsOpen || corrected.ToTime <= clock.Now,
            "Leave the end empty while the student still has the device."
        );

        // A span must not overlap any class's, so corrections take turns as changes to the roster do.
        school.ChangeRoster((state, change) => Correct(corrected, state, change));
    }

    public void Remove(Assignment assignment) => school.ChangeClass(assignment.ClassId, (_, change) =>
        {
            if (school.Store.Assignments.Find(assignment.Id) is { } stored)
            {
                ReassignAlerts(stored, studentId: 0, change);
                change.Delete(stored);
            }
        });

    /// <summary>Newest first.</summary>
    public List<Assignment> OfStudent(long studentId, TimeRange range) =>
        school.Store.Assignments.OfStudent(studentId, range);

    /// <summary>The lessons in which a student had a device, newest first.</summary>
    public List<Lesson> LessonsOf(long studentId) =>
        [
            .. from spans in OfStudent(studentId, TimeRange.All).GroupBy(assignment => assignment.ClassId)
            from lesson in school.Store.Lessons.OfClass(spans.Key)
            where spans.Any(span => !span.Range.Within(lesson.Range).IsEmpty)
            orderby lesson.FromTime descending
            select lesson,
        ];

    public List<Assignment> During(TimeRange range) => school.Store.Assignments.During(range);

    private static bool IsStudentOf(SchoolState state, long classId, long studentId) =>
        state.StudentsOf(classId).Any(student => student.Id == studentId);

    private void Correct(Assignment corrected, SchoolState state, ClassChange change)
    {
        var old = school.Store.Assignments.Find(corrected.Id);
        Unless(old is not null, "This span has been removed since the page was loaded.");

        // A student who has left the class can still have their own past spans corrected.
        var mayHaveLeft = !corrected.IsOpen && corrected.StudentId == old.StudentId;
        Unless(
            mayHaveLeft || IsStudentOf(state, corrected.ClassId, corrected.StudentId),
            "That student is not in the class."
        );
        var clash = During(corrected.Range).Find(other => other.Device == corrected.Device && other.Id != corrected.Id);
        if (clash is not null)
        {
            var since = clock.DayAndTime(clash.FromTime);
            throw new SchoolException($"{corrected.Device} was someone else's from {since}. Correct that span first.");
        }

        ReassignAlerts(old, studentId: 0, change);
        ReassignAlerts(corrected, corrected.StudentId, change);
        change.Save(corrected);
    }

    /// <summary>Makes the alerts that a device raised in a span those of a student, or of nobody.</summary>
    private void ReassignAlerts(Assignment span, long studentId, ClassChange change)
    {
        foreach (var alert in school.Store.Alerts.During(span.Range).Where(alert => alert.Device == span.Device))
        {
            change.ReassignAlert(alert.Id, studentId);
        }
    }
}
