using System.Diagnostics;
using System.Runtime.CompilerServices;

namespace Saito.Harness;

public static class Wait
{
    /// <summary>Only there to end a run that hangs, so far longer than anything should take.</summary>
    public static readonly TimeSpan HangTimeout = TimeSpan.FromSeconds(90);

    public static async Task UntilAsync(
        Func<Task<bool>> condition,
        [CallerArgumentExpression(nameof(condition))] string what = ""
    )
    {
        var watch = Stopwatch.StartNew();
        while (!await condition())
        {
            if (watch.Elapsed > HangTimeout)
            {
                throw new TimeoutException($"Never came true: {what}");
            }

            // Asking costs processor time, so a long wait asks less often.
            var pauseMilliseconds = Math.Clamp(watch.ElapsedMilliseconds / 30, 10, 100);
            await Task.Delay((int)pauseMilliseconds);
        }
    }

    public static Task UntilAsync(
        Func<bool> condition,
        [CallerArgumentExpression(nameof(condition))] string what = ""
    ) => UntilAsync(() => Task.FromResult(condition()), what);
}
