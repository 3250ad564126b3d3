namespace Saito.Pipeline.Payloads;

/// <summary>Why values of one message were set aside, and how many for each reason.</summary>
internal sealed class MessageProblems
{
    private const int KeptReasons = 8;
    private const string OtherReasons = "More values of this message could not be used.";

    public List<(string Reason, int Values)> All { get; } = [];

    public void Add(string reason, int values)
    {
        var index = IndexOf(reason);
        if (index < 0 && All.Count >= KeptReasons)
        {
            reason = OtherReasons;
            index = IndexOf(reason);
        }

        if (index < 0)
        {
            All.Add((reason, values));
        }
        else
        {
            All[index] = (reason, All[index].Values + values);
        }
    }

    private int IndexOf(string reason) => All.FindIndex(problem => problem.Reason == reason);
}
