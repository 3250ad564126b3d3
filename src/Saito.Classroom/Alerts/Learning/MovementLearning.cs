using Saito.Classroom.Alerts.Rules;
using Saito.Classroom.Alerts.Rules.Movement;
using Saito.Storage;
using Saito.Storage.Database;
using Saito.Storage.School;

namespace Saito.Classroom.Alerts.Learning;

/// <summary>Stores students' bouts of shaking, and tells the rules what is usual for each. Its calls block.</summary>
public sealed class MovementLearning(Store store, School school, SchoolClock clock, LiveRules rules)
{
    /// <summary>Children change, so what they did long ago must not slow an alert today.</summary>
    public const int KeptDays = 180;

    public static UsualMovement UsualOf(Store store, long studentId) =>
        ToUsual(store.ShakingBouts.HarmlessOf(studentId));

    public void Forget(long studentId)
    {
        store.ShakingBouts.DeleteOf(studentId);
        rules.MovementOf($"{studentId}").Usual = UsualMovement.None;
    }

    public void ForgetOld() => store.ShakingBouts.DeleteBefore(clock.Now - (KeptDays * UnixTime.Day));

    /// <summary>Reads everything again, so it also follows outcomes and resets that came from other servers.</summary>
    public void Sync()
    {
        var state = school.State;
        var students = state.People.Keys.ToDictionary(id => $"{id}");
        var known = new List<(long StudentId, StudentMovement Movement)>();
        foreach (var (wearerId, movement) in rules.Movements)
        {
            if (students.TryGetValue(wearerId, out var studentId))
            {
                SaveBouts(studentId, movement);
                known.Add((studentId, movement));
            }
            else if (school.State == state)
            {
                rules.ForgetMovement(wearerId);
            }
        }

        if (!state.Assignments.Any())
        {
            return;
        }

        var harmless = store.ShakingBouts.HarmlessOfWearers().ToLookup(bout => bout.StudentId);
        foreach (var (studentId, movement) in known)
        {
            movement.Usual = ToUsual(harmless[studentId]);
        }
    }

    private static UsualMovement ToUsual(IEnumerable<ShakingBoutRow> rows) =>
        new([
            .. rows.Select(row => new ShakingBout(
                row.FromTime,
                row.ToTime,
                row.SteadySeconds,
                row.Hertz,
                row.Strength,
                row.RaisedAlert
            )),
        ]);

    // A bout leaves the queue only once it is stored, so it outlasts an outage of the database.
    private void SaveBouts(long studentId, StudentMovement movement)
    {
        while (movement.UnsavedBouts.TryPeek(out var bout))
        {
            store.ShakingBouts.Add(
                new ShakingBoutRow
                {
                    StudentId = studentId,
                    FromTime = bout.From,
                    ToTime = bout.To,
                    SteadySeconds = bout.SteadySeconds,
                    Hertz = bout.Hertz,
                    Strength = bout.Strength,
                    RaisedAlert = bout.RaisedAlert,
                }
            );
            movement.UnsavedBouts.TryRead(out _);
        }
    }
}
