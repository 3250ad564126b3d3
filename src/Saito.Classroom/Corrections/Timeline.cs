using Saito.Storage.School;

namespace Saito.Classroom.Corrections;

/// <summary>Works out who had which device when, once a stretch of it has been given to someone else.</summary>
internal static class Timeline
{
    /// <param name="stretch">A device, a time and its true wearer. Student 0 is nobody.</param>
    /// <returns>The spans, in which everything outside the stretch keeps its wearer.</returns>
    public static List<Assignment> With(IEnumerable<Assignment> spans, Assignment stretch)
    {
        var result = new List<Assignment>();
        var joined = stretch with { Id = SchoolRow.NextId(), TakenByClassId = 0 };
        foreach (var span in spans)
        {
            var isSameDevice = span.Device == stretch.Device;
            var isSameWearer = span.StudentId == stretch.StudentId && span.ClassId == stretch.ClassId;
            var touches = span.FromTime <= stretch.ToTime && stretch.FromTime <= span.ToTime;
            if (isSameDevice && isSameWearer && touches)
            {
                joined = Join(joined, span);
            }
            else if (isSameDevice && span.Range.Overlaps(stretch.Range))
            {
                result.AddRange(PartsOutside(span, stretch));
            }
            else
            {
                result.Add(span);
            }
        }

        if (stretch.StudentId != 0)
        {
            result.Add(joined);
        }

        return result;
    }

    private static Assignment Join(Assignment joined, Assignment span)
    {
        var later = span.ToTime >= joined.ToTime ? span : joined;
        return later with { FromTime = Math.Min(joined.FromTime, span.FromTime) };
    }

    private static IEnumerable<Assignment> PartsOutside(Assignment span, Assignment stretch)
    {
        if (span.FromTime < stretch.FromTime)
        {
            yield return span with
            {
                ToTime = stretch.FromTime,
                TakenByClassId = 0,
            };
        }

        if (stretch.ToTime < span.ToTime)
        {
            yield return span with
            {
                Id = SchoolRow.NextId(),
                FromTime = stretch.ToTime,
            };
        }
    }
}
