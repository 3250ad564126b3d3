using Saito.Classroom.Lessons;
using Saito.Storage;
using Saito.Storage.Database;
using Saito.Storage.School;

namespace Saito.Harness;

/// <summary>The class Cranes, put into the embedded database of a server that has not started yet.</summary>
public static class SampleClass
{
    public const long Id = 1;
    public const long LessonId = 2;
    public const long FirstStudent = 100;
    public const int Students = 16;

    /// <summary>
    /// Each student has devices, PREFIX-NUMBER, in a lesson with the default plan.
    /// Without an end, the lesson begins now. Further classes follow with the next ids.
    /// </summary>
    public static void Create(
        string folder,
        string devicePrefix,
        long lessonEnd = UnixTime.End,
        int classes = 1,
        int devicesEach = 1
    )
    {
        Pipeline.Disk.CreateFolder(folder);
        using var store = new Store(new StoreOptions { DataFolder = folder });
        new Classroom.School(store).ChangeRoster(
            (state, change) =>
            {
                for (var room = 0; room < classes; room++)
                {
                    change.Save(new SchoolClass { Id = Id + room, Name = room == 0 ? "Cranes" : $"Class {room}" });
                    var lesson = AddLesson(change, room, state.PlanOf(Id), lessonEnd);
                    foreach (var seat in Enumerable.Range(room * Students, Students))
                    {
                        var devices = Enumerable.Range(seat * devicesEach, devicesEach);
                        AddStudent(change, lesson, seat, devices.Select(number => $"{devicePrefix}-{number}"));
                    }
                }
            }
        );
    }

    private static Lesson AddLesson(RosterChange change, int room, IReadOnlyList<Phase> plan, long end)
    {
        var lesson = new Lesson
        {
            Id = LessonId + room,
            ClassId = Id + room,
            FromTime = end == UnixTime.End ? TimeProvider.System.UnixNow() : Workload.Start,
            ToTime = end,
        };
        change.Add(lesson);
        int[] phaseMinutes = lesson.IsOpen ? [0] : [0, 1, 6, 11, 21, 70];
        foreach (var (step, minute) in phaseMinutes.Index())
        {
            var from = lesson.FromTime + (minute * UnixTime.Minute);
            change.AddPhase(lesson, LessonEdits.Taught(lesson, plan, step, from));
        }

        return lesson;
    }

    private static void AddStudent(RosterChange change, Lesson lesson, int seat, IEnumerable<string> devices)
    {
        var student = new Person { Id = FirstStudent + seat, Name = $"Student {seat}" };
        change.Save(student);
        change.Add(new Member { ClassId = lesson.ClassId, MemberId = student.Id });
        change.Add(
            devices.Select(device => new Assignment
            {
                Device = device,
                StudentId = student.Id,
                ClassId = lesson.ClassId,
                FromTime = lesson.FromTime,
                ToTime = lesson.ToTime,
            })
        );
    }
}
