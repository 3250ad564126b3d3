using Saito.Classroom.Live;
using Saito.Storage;
using Saito.Storage.School;
using static Saito.Classroom.SchoolException;

namespace Saito.Classroom.Lessons;

/// <summary>Says whose a device's readings are, span by span. No reading is ever moved, so any of it can be corrected later.</summary>
public sealed class AssignmentEdits(School school, SchoolClock clock, LiveReadings live)
{
    /// <summary>From now on, in place of any like device that the student has. The readings up to now stay with whoever had the device.</summary>
    public void Give(string device, long classId, long studentId) =>
        school.Change(
            (state, changes) =>
            {
                Unless(
                    state.StudentsOf(classId).Any(student => student.Id == studentId),
                    "That student is not in this class."
                );
                var old = state.AssignmentOf(device);
                if (old?.StudentId != studentId || old.ClassId != classId)
                {
                    Unless(
                        old is null || old.ClassId == classId || state.LessonOf(old.ClassId) is null,
                        $"{device} is in use in another class's lesson."
                    );
                    var now = clock.Now;
                    var ended = state
                        .AssignmentsOf(studentId)
                        .Where(own => live.Of(device).Replaces(live.Of(own.Device)))
                        .Append(old)
                        .OfType<Assignment>();
                    changes
                        .Save(ended.Select(assignment => assignment with { ToTime = now }))
                        .Add(
                            new Assignment
                            {
                                Device = device,
                                StudentId = studentId,
                                ClassId = classId,
                                FromTime = now,
                            }
                        );
                }
            }
        );

    public void TakeBack(string device, long classId) =>
        school.Change(
            (state, changes) =>
                changes.Save(
                    state.AssignmentOf(device) is { } old && old.ClassId == classId
                        ? [old with { ToTime = clock.Now }]
                        : []
                )
        );

    /// <summary>Changes whose a span was, or when it began or ended.</summary>
    public void Correct(Assignment corrected) =>
        school.Change(
            (state, changes) =>
            {
                Unless(
                    !corrected.Range.IsEmpty && corrected.FromTime <= clock.Now,
                    "The span has to begin in the past, and end after it begins."
                );
                Unless(
                    corrected.IsOpen || corrected.ToTime <= clock.Now,
                    "Leave the end empty while the student still has the device."
                );
                var old = school.Tables.Find<Assignment>(corrected.Id) ?? corrected;
                var mayHaveLeft = !corrected.IsOpen && corrected.StudentId == old.StudentId;
                Unless(
                    mayHaveLeft
                        || state.StudentsOf(corrected.ClassId).Any(student => student.Id == corrected.StudentId),
                    "That student is not in the class."
                );
                var clash = During(corrected.Range)
                    .Find(other => other.Device == corrected.Device && other.Id != corrected.Id);
                Unless(
                    clash is null,
                    $"{corrected.Device} was someone else's from {clock.DayAndTime(clash?.FromTime ?? 0)}. Correct that span first."
                );
                changes.Save(AlertsOf(old, 0)).Save(AlertsOf(corrected, corrected.StudentId)).Save(corrected);
            }
        );

    public void Remove(Assignment assignment) =>
        school.Change((_, changes) => changes.Save(AlertsOf(assignment, 0)).Delete(assignment));

    /// <summary>Newest first.</summary>
    public List<Assignment> OfStudent(long studentId, TimeRange range) =>
        [
            .. school
                .Tables.Where<Assignment>(nameof(Assignment.StudentId), studentId)
                .Where(assignment => !assignment.Range.Within(range).IsEmpty)
                .OrderByDescending(assignment => assignment.FromTime),
        ];

    /// <summary>The lessons in which a student had a device, newest first.</summary>
    public List<Lesson> LessonsOf(long studentId) =>
        [
            .. from spans in OfStudent(studentId, TimeRange.All).GroupBy(assignment => assignment.ClassId)
            from lesson in school.Tables.Where<Lesson>(nameof(Lesson.ClassId), spans.Key)
            where spans.Any(span => !span.Range.Within(lesson.Range).IsEmpty)
            orderby lesson.FromTime descending
            select lesson,
        ];

    public List<Assignment> During(TimeRange range) =>
        school
            .Tables.Newest<Assignment>(nameof(Assignment.ToTime), range.From + 1, UnixTime.End)
            .FindAll(assignment => !assignment.Range.Within(range).IsEmpty);

    /// <summary>The alerts that a device raised in a span, as those of a student or of nobody.</summary>
    private IEnumerable<AlertRow> AlertsOf(Assignment span, long studentId) =>
        school
            .Tables.Newest<AlertRow>(nameof(AlertRow.FromTime), span.FromTime, span.ToTime - 1)
            .Where(alert => alert.Device == span.Device)
            .Select(alert => alert with { StudentId = studentId, Revision = alert.Revision + 1 });
}
