using Saito.Classroom;
using Saito.Classroom.Attendance;
using Saito.Classroom.Lessons;
using Saito.Pipeline;
using Saito.Pipeline.Devices;
using Saito.Server.Access;
using Saito.Server.Api;
using Saito.Server.Client;
using Saito.Server.Simulation;
using Saito.Storage;
using Saito.Storage.Database;
using Saito.Storage.School;

namespace Saito.Server.Demo;

/// <summary>Three classes of made-up students who share one cupboard of devices. The first class is in its standing meditation.</summary>
internal sealed class DemoSchool(
    School school,
    SchoolClock clock,
    DeviceAccounts devices,
    CheckIns checkIns,
    Store store
)
{
    // The devices send this much of a backlog first, so that the trends are full from the start.
    private const long Past = 2 * UnixTime.Minute;

    private static readonly string[] ClassNames = ["Cranes", "Tigers", "Willows"];
    private static readonly string[] FirstNames =
        "Amara Ben Chloé Diego Elif Finn Grace Hiro Isla Jamal Kai Lena Mateo Nia Omar Priya Quinn Rosa Sam Tariq Uma Vik Wren Zoë".Split(
            ' '
        );

    private readonly List<SchoolClass> _classes = [];

    public static string DeviceName(DeviceKind kind, int seat) => $"{kind.Name}-{seat + 1}";

    public void Found(long adminId)
    {
        school.Change(
            (_, changes) =>
            {
                changes.Add(
                    new Account
                    {
                        Id = adminId,
                        UserName = "demo",
                        PasswordHash = Accounts.Hash(Tokens.New()),
                        IsAdmin = true,
                    }
                );
                foreach (var (number, name) in ClassNames.Index())
                {
                    _classes.Add(new SchoolClass { Name = name });
                    changes.Add(_classes[^1], new Member { ClassId = _classes[^1].Id, MemberId = adminId });
                    changes.Add(
                        Enumerable
                            .Range(1, 5)
                            .Select(day => new Slot
                            {
                                ClassId = _classes[^1].Id,
                                DayOfWeek = (DayOfWeek)day,
                                StartMinute = 510 + (150 * number),
                                EndMinute = 630 + (150 * number),
                            })
                    );
                    Enumerable.Range(0, Student.PerClass + 2).ToList().ForEach(seat => Enrol(changes, number, seat));
                }
            }
        );
        school.Change(
            (state, changes) =>
            {
                var lesson = new Lesson
                {
                    ClassId = _classes[0].Id,
                    FromTime = clock.Now - Past - (6 * UnixTime.Minute),
                };
                var plan = state.PlanOf(lesson.ClassId);
                changes.Add(
                    lesson,
                    LessonEdits.Taught(lesson, plan, 0, lesson.FromTime),
                    LessonEdits.Taught(lesson, plan, 1, lesson.FromTime + UnixTime.Minute)
                );
                changes.Add(LessonEdits.Taught(lesson, plan, 2, clock.Now - Past));
                changes.Add(DemoHistory.Assignments(state, lesson));
                changes.Add(
                    state
                        .PeopleOf(lesson.ClassId)
                        .Select(person => CheckIns.Row(person.Id, clock.Today, lesson.FromTime, "reader"))
                );
            }
        );
        checkIns.SetHeadCount(_classes[0].Id, Student.PerClass, aides: 2);
    }

    /// <summary>Runs the class in progress, and meanwhile fills in the weeks before it.</summary>
    public Task RunAsync(ServerClient server, CancellationToken stop)
    {
        // One band more than there are students, so that there is a device to hand out.
        var simulated =
            from seat in Enumerable.Range(0, Student.PerClass + 1)
            let student = new Student(seat)
            {
                Incident = Incident(seat),
                Phase = () =>
                    school.State.Lessons.Select(lesson => school.State.PhaseOf(lesson.ClassId)?.Kind).FirstOrDefault()
                    ?? PhaseKind.Other,
            }
            from kind in DeviceKind.All.Take(seat < Student.PerClass ? DeviceKind.All.Length : 1)
            let name = DeviceName(kind, seat)
            select new SimulatedDevice(
                new DeviceToken(name, devices.Create(name, gateway: false)!),
                kind,
                student,
                speed: 1,
                clock.Now - Past
            )
            {
                SendsFrames = kind.Name == "mat",
            };
        return Task.WhenAll([
            .. simulated.Select(device => device.RunAsync(server, stop)),
            Blocking.Run(() => new DemoHistory(school, clock, store).Write(_classes, stop)),
        ]);
    }

    /// <summary>Within the first minute, and every ten after: a sudden tachycardia, a probe that fails, and a rhythmic shaking.</summary>
    private static Func<string, double, double, double> Incident(int seat) =>
        (channel, seconds, value) =>
            (seat, channel, (seconds - (Past / UnixTime.Second)) % 600) switch
            {
                (2, "hr", > 15 and < 60) => value + 120,
                (11, "skin_temp", > 30 and < 120) => value + 188,
                (8, "acc_x" or "acc_y", > 90 and < 130) => Math.Round(
                    value + (1.2 * Math.Sin(Math.Tau * 3.8 * seconds)),
                    3
                ),
                _ => value,
            };

    private void Enrol(Changes changes, int classNumber, int seat)
    {
        var number = (classNumber * (Student.PerClass + 2)) + seat;
        var person = new Person
        {
            Name = $"{FirstNames[number % FirstNames.Length]} {(char)('A' + (number * 7 % 25))}.",
            IsAide = seat >= Student.PerClass,
            BornDay =
                seat >= Student.PerClass
                    ? null
                    : clock.Today.AddYears(-12 - (number % 4)).AddDays(-number * 5).DayNumber,
            Badge = $"{1000 + number}",
            Notes = seat == 2 ? "Prone to sudden tachycardia. Prefers a quiet voice." : "",
        };
        changes.Add(person, new Member { ClassId = _classes[classNumber].Id, MemberId = person.Id });
        changes.Add(
            person.IsAide
                ? []
                :
                [
                    new Contact
                    {
                        PersonId = person.Id,
                        Name = "Parent",
                        Email = $"parent{number}@example.org",
                        Notify = true,
                    },
                ]
        );
    }
}
