using System.Text;
using Saito.Classroom.Spooling;

namespace Saito.Tests.Spooling;

public sealed class SpoolFileTests : IDisposable
{
    private readonly Scratch _folder = new();

    private string Path => _folder["test.v1.spool"];

    public void Dispose() => _folder.Dispose();

    [Fact]
    public void AnyMixOfWritesAndRestartsKeepsJustTheItemsThatWereNotReplaced()
    {
        var random = new Random(1);
        var spool = new SpoolFile<string>(Path);
        var expected = new List<string>();
        for (var step = 0; step < 60; step++)
        {
            var items = Enumerable.Range(0, random.Next(6)).Select(item => $"陈\n{step}.{item}").ToList();
            if (random.Next(2) == 0)
            {
                spool.Replace(items);
                expected.Clear();
            }
            else
            {
                spool.Append(items);
            }

            expected.AddRange(items);
            spool = random.Next(4) == 0 ? new SpoolFile<string>(Path) : spool;
            Assert.Equal(expected, new SpoolFile<string>(Path).Read());
        }

        Assert.Equal(1 << 20, new FileInfo(Path).Length);
    }

    [Fact]
    public void ATornLineCostsOnlyItself()
    {
        new SpoolFile<string>(Path).Append(["first", "torn"]);
        var bytes = File.ReadAllBytes(Path);
        bytes.AsSpan(bytes.AsSpan().IndexOf("orn"u8)).Clear();
        File.WriteAllBytes(Path, bytes);

        new SpoolFile<string>(Path).Append(["later"]);

        Assert.Equal(["first", "later"], new SpoolFile<string>(Path).Read());
    }

    [Fact]
    public void ReplacedItemsLeaveNoTrace()
    {
        var spool = new SpoolFile<string>(Path);
        spool.Append(["private"]);

        spool.Replace([]);

        Assert.Empty(Encoding.UTF8.GetString(File.ReadAllBytes(Path)).Trim('\0'));
    }
}
