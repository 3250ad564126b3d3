using Saito.Classroom.Live;
using Saito.Storage.School;

namespace Saito.Classroom.Lessons;

/// <summary>
/// Moves devices from one class to another. Only a teacher can see where a device is, so this happens only when one
/// asks, and both classes are told. Its calls block.
/// </summary>
public sealed class Handovers(School school, SchoolClock clock, LiveReadings live)
{
    /// <summary>
    /// The devices from a class's last lesson that other classes have. While a student has no device and none to come
    /// back, the other lessons' devices follow, oldest lesson first, as that is the likeliest to have been forgotten.
    /// </summary>
    public List<DeviceOffer> OffersTo(long classId)
    {
        var state = school.State;
        var last = LastDevices.Of(classId, state, school.Store, live);
        var holders = last.Select(span => state.AssignmentOf(span.Device)).OfType<Assignment>().ToList();
        var offers = holders.GroupBy(span => span.ClassId).Select(held => Offer(state, held, wereOurs: true)).ToList();
        var provided = last.Concat(state.StateOf(classId).Assignments).Select(span => span.StudentId).ToHashSet();
        if (state.StudentsOf(classId).All(student => provided.Contains(student.Id)))
        {
            return offers;
        }

        var inOtherLessons = state
            .Lessons.Where(lesson => lesson.ClassId != classId)
            .OrderBy(lesson => lesson.FromTime)
            .SelectMany(lesson => state.StateOf(lesson.ClassId).Assignments)
            .Except(holders);
        offers.AddRange(
            inOtherLessons.GroupBy(span => span.ClassId).Select(held => Offer(state, held, wereOurs: false))
        );
        return offers;
    }

    /// <summary>
    /// Takes the devices that a teacher was offered. Each goes to the student who had it last time, or becomes free.
    /// One that a third class has got meanwhile stays there.
    /// </summary>
    public void TakeOver(long classId, long fromClassId, IReadOnlyList<string> devices) =>
        school.ChangeClass(classId, (state, change) =>
        {
            SchoolException.Unless(
                fromClassId != classId && state.Classes.ContainsKey(fromClassId),
                "Choose another class to take the devices from."
            );
            change.DependOn(fromClassId);
            var now = clock.Now;
            var lastDevices = LastDevices.Of(classId, state, school.Store, live);
            foreach (var device in devices.Distinct())
            {
                if (state.AssignmentOf(device) is { } holder)
                {
                    if (holder.ClassId != fromClassId)
                    {
                        continue;
                    }

                    change.Take(holder, classId, now);
                }

                if (lastDevices.Find(span => span.Device == device) is { } last)
                {
                    change.Add(LastDevices.Renew(last, now));
                }
            }
        });

    /// <summary>What a class has lost or taken within the length of a lesson, newest first.</summary>
    public List<Assignment> LatelyTaken(long classId) =>
        school.Store.Assignments.Taken(classId, clock.Now - LessonEdits.LongestLesson);

    private static DeviceOffer Offer(SchoolState state, IGrouping<long, Assignment> held, bool wereOurs) =>
        new(held.Key, state.LessonOf(held.Key)?.FromTime, [.. held.Select(span => span.Device)], wereOurs);
}
