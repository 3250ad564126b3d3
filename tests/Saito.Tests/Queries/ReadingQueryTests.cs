using Saito.Tests.Archiving;
using static Saito.Tests.Archiving.ArchiveRig;

namespace Saito.Tests.Queries;

public sealed class ReadingQueryTests
{
    private const int RowsPerMessage = 80_000;

    [Fact]
    public void ManyPagesOfHotRowsMergeWithOverlappingBlocks()
    {
        using var rig = new Rig();
        SendEachMillisecond(rig, offset: 0);
        rig.RunJob().AssertDone();
        SendEachMillisecond(rig, offset: 300);
        rig.RunJob().AssertDone();
        SendEachMillisecond(rig, offset: 600);
        SendEachMillisecond(rig, offset: 0);

        var expected =
            from millisecond in Enumerable.Range(0, RowsPerMessage)
            from offset in new[] { 0, 300, 600 }
            select (Midnight + (millisecond * 1000) + offset, (double)offset);
        Assert.Equal(expected, rig.Readings().Select(reading => (reading.Time, reading.Value)));
    }

    /// <summary>The offset is in microseconds, and is also each reading's value.</summary>
    private static void SendEachMillisecond(Rig rig, int offset)
    {
        var values = string.Join(',', Enumerable.Repeat(offset, RowsPerMessage));
        rig.Send($$"""{"ts":{{Midnight + offset}},"hz":1000,"a":[{{values}}]}""");
    }
}
