using Saito.Classroom;
using Saito.Classroom.Lessons;

namespace Saito.Tests.Lessons;

public sealed class HandOutTests
{
    private const long Cranes = 1;
    private const long Tigers = 2;
    private const long Zoe = 11;
    private const long Cy = 21;
    private const string Band = """{"hr":70,"skin_temp":33}""";

    public static TheoryData<string> Stores => Backend.BothStores;

    [Theory]
    [InlineData(null, true)]
    [InlineData("""{"hr":70}""", true)]
    [InlineData("""{"hr":70,"bp_sys":110}""", true)]
    [InlineData(Band, false)]
    [InlineData("""{"bp_sys":110}""", false)]
    [InlineData("""{"cop_x":1}""", false)]
    public void TheTeacherIsAskedOnlyIfANewDeviceMayOrMayNotReplaceTheBand(string? sent, bool isAsked)
    {
        using var school = new TestSchool();
        school.Send("band", Band);
        school.Assignments.Give("band", Cranes, Zoe);
        if (sent is not null)
        {
            school.Send("spare", sent);
        }

        Assert.Equal(isAsked, school.Assignments.MayReplace("spare", Zoe).Contains("band"));
    }

    [Fact]
    public void TheBandThatASpareReplacesIsTakenBack()
    {
        using var school = new TestSchool();
        school.Send("band", Band);
        school.Assignments.Give("band", Cranes, Zoe);

        school.Assignments.Give("spare", Cranes, Zoe, replaces: "band");

        Assert.Equal("spare", Assert.Single(school.School.State.AssignmentsOf(Zoe)).Device);
    }

    [Fact]
    public void StartDoesNotAddLastTimesBandToASpareThatHasNeverSent()
    {
        using var school = new TestSchool();
        TeachOnceWithTheBand(school);
        school.Assignments.Give("spare", Cranes, Zoe);

        school.Lessons.Start(Cranes);

        Assert.Equal("spare", Assert.Single(school.School.State.AssignmentsOf(Zoe)).Device);
    }

    [Fact]
    public void StartOffersABandThatAnotherClassHasHandedOutAndDoesNotTakeIt()
    {
        using var school = new TestSchool();
        TeachOnceWithTheBand(school);
        school.Assignments.Give("band", Tigers, Cy);

        school.Lessons.Start(Cranes);

        Assert.Equal(Cy, WearerOfBand(school));
        var offer = Assert.Single(HandoversOf(school).OffersTo(Cranes));
        Assert.Equivalent(new DeviceOffer(Tigers, LessonSince: null, ["band"], WereOurs: true), offer);
    }

    [Theory]
    [MemberData(nameof(Stores))]
    public void ATakenBandGoesToItsLastWearerAndBothClassesAreTold(string store)
    {
        using var backend = new Backend(store);
        using var school = new TestSchool(backend);
        var handovers = HandoversOf(school);
        TeachOnceWithTheBand(school);
        school.Assignments.Give("band", Tigers, Cy);
        school.Lessons.Start(Cranes);
        school.Pass(1);

        handovers.TakeOver(Cranes, Tigers, ["band"]);
        handovers.TakeOver(Cranes, Tigers, ["band"]);

        Assert.Equal(Zoe, WearerOfBand(school));
        var taken = Assert.Single(handovers.LatelyTaken(Tigers));
        Assert.Equal((Cy, Cranes, school.Clock.Now), (taken.StudentId, taken.TakenByClassId, taken.ToTime));
        Assert.Equal([taken], handovers.LatelyTaken(Cranes));
    }

    [Fact]
    public void AFirstLessonCanFreeTheDevicesOfALessonThatWasNotEnded()
    {
        using var school = new TestSchool();
        school.Lessons.Start(Tigers);
        school.Assignments.Give("band", Tigers, Cy);
        school.Lessons.Start(Cranes);
        var offer = Assert.Single(HandoversOf(school).OffersTo(Cranes));

        HandoversOf(school).TakeOver(Cranes, offer.ClassId, offer.Devices);

        Assert.Null(WearerOfBand(school));
    }

    [Fact]
    public void AClassThatLostItsBandBeforeEndingItsLessonGetsItBackNextTime()
    {
        using var school = new TestSchool();
        school.Lessons.Start(Tigers);
        school.Assignments.Give("band", Tigers, Cy);
        school.Pass(1);
        HandoversOf(school).TakeOver(Cranes, Tigers, ["band"]);
        school.Pass(1);
        school.Lessons.End(Tigers);
        school.Pass(1);

        school.Lessons.Start(Tigers);

        Assert.Equal(Cy, WearerOfBand(school));
    }

    [Fact]
    public void ABandInAnotherLessonIsGivenOnlyWhenTheTeacherNamesThatClass()
    {
        using var school = new TestSchool();
        school.Lessons.Start(Tigers);
        school.Assignments.Give("band", Tigers, Cy);

        Assert.Throws<SchoolException>(() => school.Assignments.Give("band", Cranes, Zoe));
        school.Assignments.Give("band", Cranes, Zoe, takeFrom: Tigers);

        Assert.Equal(Zoe, WearerOfBand(school));
    }

    private static Handovers HandoversOf(TestSchool school) => new(school.School, school.Clock, school.Live);

    private static long? WearerOfBand(TestSchool school) => school.School.State.AssignmentOf("band")?.StudentId;

    private static void TeachOnceWithTheBand(TestSchool school)
    {
        school.Send("band", Band);
        school.Lessons.Start(Cranes);
        school.Assignments.Give("band", Cranes, Zoe);
        school.Pass(1);
        school.Lessons.End(Cranes);
        school.Pass(1);
    }
}
