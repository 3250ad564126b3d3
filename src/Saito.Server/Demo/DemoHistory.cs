using Saito.Classroom;
using Saito.Classroom.Attendance;
using Saito.Classroom.Lessons;
using Saito.Server.Simulation;
using Saito.Storage;
using Saito.Storage.Catalog;
using Saito.Storage.Database;
using Saito.Storage.School;

namespace Saito.Server.Demo;

/// <summary>
/// Three weeks of short past lessons, sampled thinly so that they are there within seconds. Sway shrinks week by week.
/// </summary>
internal sealed class DemoHistory(School school, SchoolClock clock, Store store)
{
    private const int Days = 21;

    public static IEnumerable<Assignment> Assignments(SchoolState state, Lesson lesson) =>
        from student in state.StudentsOf(lesson.ClassId).Index()
        from kind in DeviceKind.All
        select new Assignment
        {
            Device = DemoSchool.DeviceName(kind, student.Index),
            StudentId = student.Item.Id,
            ClassId = lesson.ClassId,
            FromTime = lesson.FromTime,
            ToTime = lesson.ToTime,
        };

    public void Write(List<SchoolClass> classes, CancellationToken stop)
    {
        var state = school.State;
        var days = Enumerable
            .Range(1, Days)
            .Select(back => clock.Today.AddDays(-back))
            .Where(day => day.DayOfWeek is DayOfWeek.Tuesday or DayOfWeek.Thursday)
            .Reverse();
        foreach (var schoolClass in classes)
        {
            foreach (var day in days.TakeWhile(_ => !stop.IsCancellationRequested))
            {
                WriteLesson(state, schoolClass.Id, day);
            }
        }
    }

    private void WriteLesson(SchoolState state, long classId, DateOnly day)
    {
        const long PhaseLength = PastStudent.PhaseSeconds * UnixTime.Second;
        var plan = state.PlanOf(classId);
        var start = clock.At(day, state.Slots[classId].First().StartMinute);
        var lesson = new Lesson
        {
            Id = start,
            ClassId = classId,
            FromTime = start,
            ToTime = start + (plan.Count * PhaseLength),
        };
        var daysAgo = clock.Today.DayNumber - day.DayNumber;
        WriteReadings(lesson, plan, unrest: 1 + (daysAgo / 40.0));

        var arrival = start - UnixTime.Minute;
        var people = state.PeopleOf(classId);
        store.Attendance.Save([.. people.Select(person => CheckIns.Row(person.Id, day, arrival, "reader"))]);
        school.ChangeClass(classId, (_, change) =>
        {
            change.Add(lesson);
            for (var step = 0; step < plan.Count; step++)
            {
                change.AddPhase(lesson, LessonEdits.Taught(lesson, plan, step, start + (step * PhaseLength)));
            }

            change.Add(Assignments(state, lesson));
        });
    }

    private void WriteReadings(Lesson lesson, IReadOnlyList<Phase> plan, double unrest)
    {
        var readings = new Dictionary<SeriesName, Sample<double>[]>();
        var frames = new Dictionary<SeriesName, Sample<string>[]>();
        var mat = DeviceKind.All[^1];
        for (var seat = 0; seat < Student.PerClass; seat++)
        {
            var past = new PastStudent(seat, lesson, plan, unrest);
            foreach (var kind in DeviceKind.All)
            {
                foreach (var channel in kind.Groups.SelectMany(group => group.Channels))
                {
                    readings[new(DemoSchool.DeviceName(kind, seat), channel)] = past.Readings(kind, channel);
                }
            }

            frames[new(DemoSchool.DeviceName(mat, seat), "grid")] = past.Frames(mat);
        }

        Insert(readings);
        Insert(frames);
    }

    private void Insert<T>(Dictionary<SeriesName, Sample<T>[]> series)
    {
        var keys = store.Series.Resolve([.. series.Keys]);
        store.Hot.Of<T>().TryInsert([.. keys.Zip(series.Values, (key, samples) => new Run<T>(key, samples))]);
    }
}
