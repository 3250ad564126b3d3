using Saito.Classroom.Lessons;
using Saito.Storage;
using Saito.Storage.Database;
using Saito.Storage.School;

namespace Saito.Harness;

/// <summary>The class Cranes, put straight into the embedded database of a server that has not started yet.</summary>
public static class SampleClass
{
    public const long Id = 1;
    public const long LessonId = 2;
    public const long FirstStudent = 100;
    public const int Students = 16;

    /// <summary>Each student has devices, PREFIX-NUMBER, in a lesson with the default plan. Without an end, the lesson begins now. Further classes follow with the next ids.</summary>
    public static void Found(
        string folder,
        string devicePrefix,
        long lessonEnd = UnixTime.End,
        int classes = 1,
        int devicesEach = 1
    )
    {
        Pipeline.Disk.CreateFolder(folder);
        using var store = new Store(new StoreOptions { DataFolder = folder });
        new Classroom.School(store).Change(
            (state, changes) =>
            {
                for (var (room, seat) = (0, 0); room < classes; room++)
                {
                    var lesson = new Lesson
                    {
                        Id = LessonId + room,
                        ClassId = Id + room,
                        FromTime = lessonEnd == UnixTime.End ? TimeProvider.System.UnixNow() : Workload.Start,
                        ToTime = lessonEnd,
                    };
                    changes.Add(
                        new SchoolClass { Id = lesson.ClassId, Name = room == 0 ? "Cranes" : $"Class {room}" },
                        lesson
                    );
                    changes.Add(
                        new[] { 0, 1, 6, 11, 21, 70 }
                            .Take(lesson.IsOpen ? 1 : 6)
                            .Select(
                                (minute, step) =>
                                    LessonEdits.Taught(
                                        lesson,
                                        state.PlanOf(Id),
                                        step,
                                        lesson.FromTime + (minute * UnixTime.Minute)
                                    )
                            )
                    );
                    for (; seat < (room + 1) * Students; seat++)
                    {
                        changes.Add(
                            new Person { Id = FirstStudent + seat, Name = $"Student {seat}" },
                            new Member { ClassId = lesson.ClassId, MemberId = FirstStudent + seat }
                        );
                        changes.Add(
                            Enumerable
                                .Range(seat * devicesEach, devicesEach)
                                .Select(device => new Assignment
                                {
                                    Device = $"{devicePrefix}-{device}",
                                    StudentId = FirstStudent + seat,
                                    ClassId = lesson.ClassId,
                                    FromTime = lesson.FromTime,
                                    ToTime = lessonEnd,
                                })
                        );
                    }
                }
            }
        );
    }
}
