using Saito.Classroom;
using Saito.Storage;
using Saito.Storage.Database;
using Saito.Storage.School;

namespace Saito.Tests.Storage;

/// <summary>Upgrades a database in which two servers of the first release have done the same things at once.</summary>
public sealed class ClassStateMigrationTests(ClassStateMigrationTests.Databases databases)
    : IClassFixture<ClassStateMigrationTests.Databases>
{
    private const long Open = UnixTime.End;

    public static TheoryData<string> Stores => Backend.BothStores;

    [Theory]
    [MemberData(nameof(Stores))]
    public void EachOlderOpenLessonEndsWhereTheNextBegan(string name)
    {
        var lessons = databases.Upgraded(name).Lessons;

        Assert.Equal(
            [new(30, Open), new(35, 35), new(10, 35), new TimeRange(1, 5)],
            lessons.OfClass(1).Select(lesson => lesson.Range)
        );
        Assert.Equal(new TimeRange(15, Open), Assert.Single(lessons.OfClass(2)).Range);
    }

    [Theory]
    [MemberData(nameof(Stores))]
    public void TheEarlierWearerOfADeviceKeepsTheTimeUntilTheNextGotIt(string name)
    {
        var assignment = databases.Upgraded(name).Assignments.Find(1)!;

        Assert.Equal((11, new TimeRange(10, 20)), (assignment.StudentId, assignment.Range));
    }

    [Theory]
    [MemberData(nameof(Stores))]
    public void WhatTheScreensShowedGoesOn(string name)
    {
        var school = new School(databases.Upgraded(name));

        school.Refresh();

        Assert.Equal([4, 5], school.State.Lessons.Select(lesson => lesson.Id).Order());
        Assert.Equal([2, 3, 4], school.State.Assignments.Select(assignment => assignment.Id).Order());
        Assert.Equal([11, 12], school.State.MembersOf(1).Select(member => member.MemberId));
    }

    [Theory]
    [MemberData(nameof(Stores))]
    public void TheDatabaseItselfRefusesASecondOpenLesson(string name) =>
        Assert.False(
            TryCommit(databases.Upgraded(name), change => change.Add(new Lesson { ClassId = 2, FromTime = 99 }))
        );

    [Theory]
    [MemberData(nameof(Stores))]
    public void TheDatabaseItselfRefusesASecondWearer(string name)
    {
        var second = new Assignment
        {
            Device = "band",
            StudentId = 11,
            ClassId = 1,
            FromTime = 99,
        };

        Assert.False(TryCommit(databases.Upgraded(name), change => change.Add(second)));
    }

    [Theory]
    [MemberData(nameof(Stores))]
    public void TheDatabaseItselfRefusesASecondPlaceInAClass(string name) =>
        Assert.False(
            TryCommit(databases.Upgraded(name), change => change.Add(new Member { ClassId = 1, MemberId = 11 }))
        );

    /// <summary>With the present revisions, so that only an index can refuse it.</summary>
    private static bool TryCommit(Store store, Action<RosterChange> write)
    {
        var school = new School(store);
        school.Refresh();
        var change = new RosterChange(school.State.Roster.Revision, school.State.StateOf);
        write(change);
        return store.Revisions.TryCommit(change);
    }

    public sealed class Databases : IDisposable
    {
        private static readonly string ReleasedRows = $"""
            INSERT INTO Lessons (Id, ClassId, FromTime, ToTime)
            VALUES (1, 1, 1, 5), (2, 1, 10, {Open}), (3, 1, 35, {Open}), (4, 1, 30, {Open}), (5, 2, 15, {Open});
            INSERT INTO Assignments (Id, Device, StudentId, ClassId, FromTime, ToTime)
            VALUES (1, 'band', 11, 1, 10, {Open}), (2, 'band', 21, 2, 20, {Open}),
                (3, 'Band', 12, 1, 25, {Open}), (4, 'band ', 31, 3, 26, {Open});
            INSERT INTO Members (Id, ClassId, MemberId) VALUES (1, 1, 11), (2, 1, 12), (3, 1, 11);
            """;

        private readonly Dictionary<string, (Backend Backend, Store Store)> _opened = [];

        public void Dispose()
        {
            foreach (var (backend, store) in _opened.Values)
            {
                store.Dispose();
                backend.Dispose();
            }
        }

        internal Store Upgraded(string name)
        {
            if (!_opened.TryGetValue(name, out var opened))
            {
                var backend = new Backend(name);
                opened = (backend, new Store(backend.Options));
                _opened[name] = opened;
                MakeSchemaWithoutTheMigration(backend);
                backend.Run(ReleasedRows);
            }

            return opened.Store;
        }

        private static void MakeSchemaWithoutTheMigration(Backend backend)
        {
            using var store = new Store(backend.Options);
            store.Prepare();
            (string Index, string Table)[] indexes =
            [
                ("OneOpenLessonPerClass", "Lessons"),
                ("OneOpenAssignmentPerDevice", "Assignments"),
                ("OnePlacePerMember", "Members"),
                ("AssignmentsByClass", "Assignments"),
            ];
            foreach (var (index, table) in indexes)
            {
                backend.Run(store.IsEmbedded ? $"DROP INDEX {index}" : $"DROP INDEX {index} ON {table}");
            }

            if (!store.IsEmbedded)
            {
                backend.Run("ALTER TABLE Assignments DROP COLUMN DeviceBytes");
            }

            backend.Run("DROP TABLE Revisions");
            backend.Run("DELETE FROM SchemaVersions WHERE ScriptName LIKE '%009-class-state.sql'");
        }
    }
}
