using Saito.Classroom;
using Saito.Classroom.Lessons;

namespace Saito.Tests.Lessons;

public sealed class PlanEditsTests
{
    private const long Cranes = 1;

    public static TheoryData<string> Stores => Backend.BothStores;

    [Theory]
    [MemberData(nameof(Stores))]
    public void TheRunningStepIsFollowedToItsNewPlace(string store)
    {
        using var backend = new Backend(store);
        using var school = new TestSchool(backend);
        school.Lessons.Start(Cranes);
        school.Lessons.GoTo(Cranes, 2);

        KeepSteps(school, 1, 2, 3);

        var running = school.School.State.PhaseOf(Cranes)!;
        Assert.Equal(("Standing meditation", 1), (running.Name, running.Step));
    }

    [Fact]
    public void TheRunningStepCannotBeRemoved()
    {
        using var school = new TestSchool();
        school.Lessons.Start(Cranes);

        var refusal = Assert.Throws<SchoolException>(() => KeepSteps(school, 1, 2));

        Assert.Contains("doing Bow now", refusal.Message);
    }

    private static void KeepSteps(TestSchool school, params int[] indexes) =>
        school.School.ChangeRoster(
            (state, change) =>
                change.SavePlan(state, Cranes, [.. indexes.Select(index => (state.PlanOf(Cranes)[index], index))])
        );
}
