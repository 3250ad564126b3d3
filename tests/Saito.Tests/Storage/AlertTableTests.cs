using Saito.Storage;
using Saito.Storage.Database;
using Saito.Storage.School;

namespace Saito.Tests.Storage;

public sealed class AlertTableTests
{
    public static TheoryData<string> Stores => Backend.BothStores;

    [Theory]
    [MemberData(nameof(Stores))]
    public void OnlyAlertsThatEndedAfterTheTimeAreFound(string kindOfStore)
    {
        using var backend = new Backend(kindOfStore);
        using var store = new Store(backend.Options);
        store.Alerts.Save([EndingAt(10), EndingAt(30), EndingAt(UnixTime.End)], []);

        Assert.Equal(30, Assert.Single(store.Alerts.EndedWithoutStudent("CannotWatch", after: 20)).ToTime);
    }

    private static AlertRow EndingAt(long time) =>
        new()
        {
            Device = "",
            StudentId = 0,
            Kind = "CannotWatch",
            Severity = "Urgent",
            Why = "",
            Since = 1,
            FromTime = 1,
            ToTime = time,
        };
}
