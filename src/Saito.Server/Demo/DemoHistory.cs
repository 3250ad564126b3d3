using System.Text.Json;
using Saito.Classroom;
using Saito.Classroom.Attendance;
using Saito.Classroom.Lessons;
using Saito.Server.Simulation;
using Saito.Storage;
using Saito.Storage.Catalog;
using Saito.Storage.Database;
using Saito.Storage.School;

namespace Saito.Server.Demo;

/// <summary>Three weeks of short past lessons, sampled thinly so that they are there within seconds. Sway shrinks week by week.</summary>
internal sealed class DemoHistory(School school, SchoolClock clock, Store store)
{
    private const int Days = 21;
    private const int PhaseSeconds = 120;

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
        foreach (
            var (one, day) in classes
                .SelectMany(one => days.Select(day => (one, day)))
                .TakeWhile(_ => !stop.IsCancellationRequested)
        )
        {
            var plan = state.PlanOf(one.Id);
            var start = clock.At(day, state.Slots[one.Id].First().StartMinute);
            var lesson = new Lesson
            {
                Id = start,
                ClassId = one.Id,
                FromTime = start,
                ToTime = start + (plan.Count * PhaseSeconds * UnixTime.Second),
            };
            WriteReadings(lesson, plan, unrest: 1 + ((clock.Today.DayNumber - day.DayNumber) / 40.0));
            school.Tables.Write(
                new Changes()
                    .Add(lesson)
                    .Add(
                        plan.Select(
                            (_, step) =>
                                LessonEdits.Taught(lesson, plan, step, start + (step * PhaseSeconds * UnixTime.Second))
                        )
                    )
                    .Add(Assignments(state, lesson))
                    .Add(
                        state
                            .PeopleOf(one.Id)
                            .Select(person => CheckIns.Row(person.Id, day, start - UnixTime.Minute, "reader"))
                    )
            );
        }
    }

    private void WriteReadings(Lesson lesson, IReadOnlyList<Phase> plan, double unrest)
    {
        var (readings, frames) = (
            new List<(SeriesName Name, Sample<double>[] Samples)>(),
            new List<(SeriesName Name, Sample<string>[] Samples)>()
        );
        var offset = lesson.FromTime / UnixTime.Second % 1_000_000;
        for (var seat = 0; seat < Student.PerClass; seat++)
        {
            var phase = PhaseKind.Other;
            var student = new Student(seat)
            {
                Phase = () => phase,
                Incident = (channel, _, value) =>
                    channel.StartsWith("cop", StringComparison.Ordinal) ? Math.Round(value * unrest, 3) : value,
            };
            Sample<T>[] Sample<T>(double hertz, Func<PhaseKind, bool> during, Func<double, T> read) =>
                [
                    .. from index in Enumerable.Range(0, (int)(plan.Count * PhaseSeconds * hertz))
                    let seconds = index / hertz
                    where during(phase = plan[(int)seconds / PhaseSeconds].Kind)
                    select new Sample<T>(
                        lesson.FromTime + (long)Math.Round(seconds * UnixTime.Second),
                        read(offset + seconds)
                    ),
                ];

            foreach (
                var (kind, channel) in DeviceKind.All.SelectMany(kind =>
                    kind.Groups.SelectMany(group => group.Channels.Select(channel => (kind, channel)))
                )
            )
            {
                var sways = kind.Name is "seat" or "mat";
                var still = kind.Name == "seat" ? PhaseKind.Sitting : PhaseKind.Standing;
                readings.Add(
                    (
                        new(DemoSchool.DeviceName(kind, seat), channel),
                        Sample(
                            sways ? 10 : 0.2,
                            now => !sways || now == still,
                            seconds => student.Read(kind, channel, seconds)
                        )
                    )
                );
            }

            var mat = DeviceKind.All[^1];
            frames.Add(
                (
                    new(DemoSchool.DeviceName(mat, seat), "grid"),
                    Sample(1 / 60.0, _ => true, seconds => JsonSerializer.Serialize(student.Grid(mat, seconds)))
                )
            );
        }

        Insert(readings);
        Insert(frames);
    }

    private void Insert<T>(List<(SeriesName Name, Sample<T>[] Samples)> series) =>
        store
            .Hot.Of<T>()
            .TryInsert([
                .. store
                    .Series.Resolve([.. series.Select(one => one.Name)])
                    .Zip(series, (key, one) => new Run<T>(key, one.Samples)),
            ]);
}
