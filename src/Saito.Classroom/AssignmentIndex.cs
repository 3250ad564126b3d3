using Saito.Storage.School;

namespace Saito.Classroom;

/// <summary>Every class's open assignments, by device and by student.</summary>
internal sealed class AssignmentIndex
{
    public AssignmentIndex(IEnumerable<ClassState> classes)
    {
        foreach (var assignment in classes.SelectMany(classState => classState.Assignments))
        {
            // Classes are read one by one, so a device that has just moved can show in two until the next read.
            if (!ByDevice.TryGetValue(assignment.Device, out var other) || other.FromTime < assignment.FromTime)
            {
                ByDevice[assignment.Device] = assignment;
            }
        }

        ByStudent = ByDevice.Values.ToLookup(assignment => assignment.StudentId);
    }

    public Dictionary<string, Assignment> ByDevice { get; } = [];

    public ILookup<long, Assignment> ByStudent { get; }
}
