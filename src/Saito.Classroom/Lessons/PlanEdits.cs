using Saito.Storage.School;
using static Saito.Classroom.SchoolException;

namespace Saito.Classroom.Lessons;

/// <summary>The rules for changing a class's plan, also in the middle of a lesson.</summary>
public static class PlanEdits
{
    public static void CheckMinutes(int minutes) =>
        Unless(minutes is >= 1 and <= 240, "A step lasts from 1 to 240 minutes.");

    /// <summary>The running step is followed to its new place, and gets its new video.</summary>
    /// <param name="steps">The new plan in order, each step with the index that it had in the old one.</param>
    public static void SavePlan(
        this RosterChange change,
        SchoolState school,
        long classId,
        IReadOnlyList<(Phase Step, int FormerIndex)> steps
    )
    {
        Unless(steps.Count is > 0 and <= 50, "A plan has from 1 to 50 steps.");
        var plan = new List<Phase>();
        foreach (var (step, _) in steps)
        {
            CheckMinutes(step.Minutes);
            Unless(Enum.IsDefined(step.Kind), "Choose the kind of each step.");
            plan.Add(step with { Name = Required(step.Name, "the step's name") });
        }

        change.ReplacePlan(classId, plan);
        if (school.PhaseOf(classId) is not { } running)
        {
            return;
        }

        var index = steps.Select(step => step.FormerIndex).ToList().IndexOf(running.Step);
        Unless(index >= 0, $"The class is doing {running.Name} now. Move on to another step before removing it.");
        change.UpdateRunningPhase(classId, running with { Step = index, Video = plan[index].Video });
    }
}
