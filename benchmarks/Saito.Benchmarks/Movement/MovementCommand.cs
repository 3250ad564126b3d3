using System.Globalization;
using Saito.Classroom.Alerts.Rules.Movement;
using Saito.Harness;

namespace Saito.Benchmarks.Movement;

/// <summary>Fits and scores the rule for rhythmic movement. docs/movement.md has the method and the figures.</summary>
internal static class MovementCommand
{
    private const string Usage = """
        Usage: movement CLASSROOM_FOLDER EMPATICA_FOLDER MIMICS_FOLDER [--held-out]
        Fits the model, rewrites its source file, and scores it. --held-out also scores the mimics' test half.
        """;

    private const string ModelFile = "src/Saito.Classroom/Alerts/Rules/Movement/ShakingModel.Fitted.cs";

    public static int Run(string[] arguments)
    {
        var folders = arguments.Where(argument => argument != "--held-out").ToArray();
        if (folders.Length != 3 || !folders.All(Directory.Exists))
        {
            Console.Error.WriteLine(Usage);
            return 2;
        }

        CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
        var students = Load(WristRecording.Classroom(folders[0]));
        var athletes = Load(WristRecording.Empatica(folders[1]));
        var mimics = Load(WristRecording.Mimics(Path.Combine(folders[2], "Epilepsy_TRAIN.ts")));

        var fitting = new Fitting();
        var model = fitting.Fit(mimics, [.. students, .. athletes]);
        Console.WriteLine($"Fitted: {model}");
        if (model != ShakingModel.Fitted)
        {
            File.WriteAllText(Path.Combine(Repository.Root, ModelFile), SourceOf(model));
            Console.WriteLine($"Rewrote {ModelFile}. Run this again, to build it in and score it.");
            return 0;
        }

        Scoring.LeaveOneStudentOut(fitting, mimics, students, athletes);
        Scoring.CrossValidateMimics(fitting, mimics, [.. students, .. athletes]);
        Scoring.WholeRule("Students", students);
        Scoring.WholeRule("Empatica sessions", athletes);
        Scoring.WholeRuleOnMimics("Mimics, training half", mimics);
        Scoring.OtherSign(students, mimics);
        Scoring.Learning(students, mimics);
        RhythmScoring.Print(folders[0], students);
        if (arguments.Contains("--held-out"))
        {
            var heldOut = Load(WristRecording.Mimics(Path.Combine(folders[2], "Epilepsy_TEST.ts")));
            Scoring.WholeRuleOnMimics("Mimics, held-out half", heldOut);
        }

        return 0;
    }

    private static List<Wrist> Load(IEnumerable<WristRecording> recordings) =>
        [.. recordings.Select(recording => new Wrist(recording))];

    private static string SourceOf(ShakingModel model)
    {
        var shares = $"LeastShakingShare: {model.LeastShakingShare}, MostPauseShare: {model.MostPauseShare}";
        return $$"""
            namespace Saito.Classroom.Alerts.Rules.Movement;

            // The benchmarks' "movement" command writes this file. See docs/movement.md.
            internal sealed partial record ShakingModel
            {
                public static ShakingModel Fitted { get; } =
                    new({{shares}}, LeastEvenness: {{model.LeastEvenness}}, LeastPurity: {{model.LeastPurity}});
            }

            """;
    }
}
