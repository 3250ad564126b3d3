using Saito.Tests.Archiving;
using static Saito.Tests.Archiving.ArchiveHelpers;

namespace Saito.Tests.Queries;

public sealed class ReadingQueryTests
{
    private const int RowsPerMessage = 80_000;

    [Fact]
    public void ManyPagesOfHotRowsMergeWithOverlappingBlocks()
    {
        using var pipeline = new TestPipeline();
        SendEachMillisecond(pipeline, offset: 0);
        pipeline.RunJob().AssertDone();
        SendEachMillisecond(pipeline, offset: 300);
        pipeline.RunJob().AssertDone();
        SendEachMillisecond(pipeline, offset: 600);
        SendEachMillisecond(pipeline, offset: 0);

        var expected =
            from millisecond in Enumerable.Range(0, RowsPerMessage)
            from offset in new[] { 0, 300, 600 }
            select (Midnight + (millisecond * 1000) + offset, (double)offset);
        Assert.Equal(expected, pipeline.Readings().Select(reading => (reading.Time, reading.Value)));
    }

    /// <summary>The offset is in microseconds, and is also each reading's value.</summary>
    private static void SendEachMillisecond(TestPipeline pipeline, int offset)
    {
        var values = string.Join(',', Enumerable.Repeat(offset, RowsPerMessage));
        pipeline.Send($$"""{"ts":{{Midnight + offset}},"hz":1000,"a":[{{values}}]}""");
    }
}
