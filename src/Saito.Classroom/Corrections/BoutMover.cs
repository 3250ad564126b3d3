using Saito.Classroom.Live;
using Saito.Storage.Database;
using Saito.Storage.School;

namespace Saito.Classroom.Corrections;

/// <summary>Gives stored bouts of shaking to whoever turns out to have worn the band. Its calls block.</summary>
internal sealed class BoutMover(Store store, LiveReadings live)
{
    /// <summary>Adds the moves to the change that replaces one set of spans with another.</summary>
    public void Move(IReadOnlyList<Assignment> removed, IReadOnlyList<Assignment> added, ClassChange change)
    {
        var moved = new List<ShakingBoutRow>();
        foreach (var span in removed.Where(MayMeasureWrist))
        {
            var otherBands = store
                .Assignments.During(span.Range)
                .FindAll(other =>
                    other.StudentId == span.StudentId && other.Device != span.Device && MayMeasureWrist(other)
                );
            foreach (var bout in store.ShakingBouts.Of(span.StudentId).Where(bout => Covers(span, bout)))
            {
                var wearer = added.FirstOrDefault(other => other.Device == span.Device && Covers(other, bout));
                if (wearer?.StudentId == span.StudentId)
                {
                    continue;
                }

                change.Delete(bout);

                // A bout names no device. If it may be another band's, nobody learns from it: that delays no alert.
                if (wearer is not null && !otherBands.Exists(other => Covers(other, bout)))
                {
                    moved.Add(bout with { StudentId = wearer.StudentId });
                }
            }
        }

        // After every deletion, as the two bouts of a swap can begin at the same time.
        foreach (var bout in moved)
        {
            change.Add(bout);
        }
    }

    private static bool Covers(Assignment span, ShakingBoutRow bout) => span.Range.Contains(bout.FromTime);

    private bool MayMeasureWrist(Assignment span)
    {
        var channels = live.Of(span.Device).Channels;
        return channels.IsEmpty || channels.ContainsKey("acc_x");
    }
}
