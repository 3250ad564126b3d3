namespace Saito.Storage.School;

/// <summary>What a class is doing now. It never changes: a change makes a new one, with the next revision.</summary>
/// <param name="Revision">How many times it has been changed. A class that never was has 0.</param>
/// <param name="Lesson">The running lesson, if there is one.</param>
/// <param name="Phase">That lesson's present step.</param>
/// <param name="Assignments">The devices that its students have now.</param>
public sealed record ClassState(
    long Revision,
    Lesson? Lesson,
    LessonPhase? Phase,
    IReadOnlyList<Assignment> Assignments
)
{
    public static ClassState Empty { get; } = new(0, null, null, []);

    internal ClassState With(Lesson lesson)
    {
        if (lesson.IsOpen)
        {
            return this with { Lesson = lesson };
        }

        return lesson.Id == Lesson?.Id ? this with { Lesson = null, Phase = null } : this;
    }

    internal ClassState With(LessonPhase phase) => phase.LessonId == Lesson?.Id ? this with { Phase = phase } : this;

    internal ClassState With(Assignment assignment)
    {
        var others = Without(assignment);
        return assignment.IsOpen ? this with { Assignments = [.. others.Assignments, assignment] } : others;
    }

    internal ClassState Without(Assignment assignment) =>
        this with
        {
            Assignments = [.. Assignments.Where(other => other.Id != assignment.Id)],
        };
}
