using Saito.Storage;
using Saito.Storage.School;

namespace Saito.Classroom;

/// <summary>The school as it stands: its people and classes, and the lessons and assignments that are going on. It never changes.</summary>
public sealed class SchoolState
{
    private static readonly Phase[] DefaultPlan =
    [
        new()
        {
            Name = "Bow",
            Kind = PhaseKind.Other,
            Minutes = 1,
        },
        new()
        {
            Name = "Sitting meditation",
            Kind = PhaseKind.Sitting,
            Minutes = 5,
        },
        new()
        {
            Name = "Standing meditation",
            Kind = PhaseKind.Standing,
            Minutes = 5,
        },
        new()
        {
            Name = "Warm-up",
            Kind = PhaseKind.Movement,
            Minutes = 10,
        },
        new()
        {
            Name = "18 Movements, first time",
            Kind = PhaseKind.Movement,
            Minutes = 20,
        },
        new()
        {
            Name = "18 Movements, second time",
            Kind = PhaseKind.Movement,
            Minutes = 20,
        },
    ];

    private readonly ILookup<long, Member> _membersOfClass;
    private readonly ILookup<long, Assignment> _assignmentsOfStudent;
    private readonly Dictionary<string, Assignment> _assignmentOfDevice;
    private readonly Dictionary<long, (Lesson Lesson, LessonPhase Phase)> _lessonOfClass;

    /// <summary>Reads the state, or makes an empty one if there are no tables to read.</summary>
    internal SchoolState(SchoolTables? tables)
    {
        List<T> All<T>()
            where T : SchoolRow => tables?.All<T>() ?? [];
        List<T> Open<T>()
            where T : SpanRow => tables?.Where<T>(nameof(SpanRow.ToTime), UnixTime.End) ?? [];

        IsLoaded = tables is not null;
        Accounts = All<Account>().ToDictionary(account => account.Id);
        Tokens = All<ApiToken>();
        CookieKeys = All<CookieKey>();
        People = All<Person>().ToDictionary(person => person.Id);
        Contacts = All<Contact>().ToLookup(contact => contact.PersonId);
        Classes = All<SchoolClass>()
            .OrderBy(one => one.Name, StringComparer.InvariantCultureIgnoreCase)
            .ToDictionary(one => one.Id);
        var members = All<Member>();
        (_membersOfClass, Memberships) = (
            members.ToLookup(member => member.ClassId),
            members.ToLookup(member => member.MemberId)
        );
        Slots = All<Slot>()
            .OrderBy(slot => ((int)slot.DayOfWeek + 6) % 7)
            .ThenBy(slot => slot.StartMinute)
            .ToLookup(slot => slot.ClassId);
        Holidays = [.. All<Holiday>().OrderBy(holiday => holiday.FirstDay)];
        OwnPlans = All<Phase>().ToLookup(phase => phase.ClassId);
        _assignmentOfDevice = Open<Assignment>()
            .DistinctBy(assignment => assignment.Device)
            .ToDictionary(assignment => assignment.Device);
        _assignmentsOfStudent = _assignmentOfDevice.Values.ToLookup(assignment => assignment.StudentId);
        _lessonOfClass = Open<Lesson>()
            .DistinctBy(lesson => lesson.ClassId)
            .ToDictionary(
                lesson => lesson.ClassId,
                lesson => (lesson, tables!.Where<LessonPhase>(nameof(LessonPhase.LessonId), lesson.Id, limit: 1)[0])
            );
    }

    /// <summary>False until the database has answered once.</summary>
    public bool IsLoaded { get; }

    public IReadOnlyDictionary<long, Account> Accounts { get; }

    public IReadOnlyList<ApiToken> Tokens { get; }

    public IReadOnlyList<CookieKey> CookieKeys { get; }

    public IReadOnlyDictionary<long, Person> People { get; }

    /// <summary>By person.</summary>
    public ILookup<long, Contact> Contacts { get; }

    /// <summary>In the order of their names.</summary>
    public IReadOnlyDictionary<long, SchoolClass> Classes { get; }

    /// <summary>By person or account.</summary>
    public ILookup<long, Member> Memberships { get; }

    /// <summary>By class, from Monday on.</summary>
    public ILookup<long, Slot> Slots { get; }

    public IReadOnlyList<Holiday> Holidays { get; }

    /// <summary>By class. A class without one has the default plan.</summary>
    public ILookup<long, Phase> OwnPlans { get; }

    public IEnumerable<Assignment> Assignments => _assignmentOfDevice.Values;

    public IEnumerable<Lesson> Lessons => _lessonOfClass.Values.Select(running => running.Lesson);

    public IEnumerable<Member> MembersOf(long classId) => _membersOfClass[classId];

    /// <summary>Students and aides, in the order in which they joined.</summary>
    public IEnumerable<Person> PeopleOf(long classId) =>
        _membersOfClass[classId].Select(member => People.GetValueOrDefault(member.MemberId)).OfType<Person>();

    public IEnumerable<Person> StudentsOf(long classId) => PeopleOf(classId).Where(person => !person.IsAide);

    public IEnumerable<SchoolClass> ClassesOf(long memberId) =>
        Memberships[memberId].Select(member => Classes.GetValueOrDefault(member.ClassId)).OfType<SchoolClass>();

    public bool IsIn(long classId, long memberId) => Memberships[memberId].Any(member => member.ClassId == classId);

    public IReadOnlyList<Phase> PlanOf(long classId) =>
        OwnPlans.Contains(classId) ? [.. OwnPlans[classId]] : DefaultPlan;

    public Lesson? LessonOf(long classId) => _lessonOfClass.GetValueOrDefault(classId).Lesson;

    public LessonPhase? PhaseOf(long classId) => _lessonOfClass.GetValueOrDefault(classId).Phase;

    public Assignment? AssignmentOf(string device) => _assignmentOfDevice.GetValueOrDefault(device);

    public IEnumerable<Assignment> AssignmentsOf(long studentId) => _assignmentsOfStudent[studentId];

    public bool IsHoliday(DateOnly day) =>
        Holidays.Any(holiday => holiday.FirstDay <= day.DayNumber && day.DayNumber <= holiday.LastDay);
}
