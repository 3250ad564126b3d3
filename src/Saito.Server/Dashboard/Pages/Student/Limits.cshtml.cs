using System.Text.Json;
using Microsoft.AspNetCore.Mvc;
using Saito.Classroom;
using Saito.Classroom.Alerts.Monitoring;
using Saito.Classroom.Alerts.Rules;
using Saito.Classroom.Lessons;
using Saito.Classroom.Reports;
using Saito.Server.Http;
using Saito.Storage.School;

namespace Saito.Server.Dashboard.Pages.Student;

internal sealed class LimitsModel(AssignmentEdits assignments, LessonReports reports, DatabaseCalls database)
    : StudentPage
{
    /// <summary>The ranges catch a slip of the finger or the wrong unit, either of which would silence an alert.</summary>
    public static readonly (string Name, string Label, int Least, int Most)[] Fields =
    [
        (nameof(AlertLimits.HeartRateHigh), "Heart rate: warn over", 60, 250),
        (nameof(AlertLimits.HeartRateHighMeditating), "In meditation: warn over", 60, 250),
        (nameof(AlertLimits.HeartRateUrgent), "Heart rate: urgent over", 80, 280),
        (nameof(AlertLimits.HeartRateJumpFactor), "Sudden jump: times the usual", 1, 5),
        (nameof(AlertLimits.HeartRateLow), "Heart rate: warn under", 25, 100),
        (nameof(AlertLimits.OxygenLow), "Oxygen: under, %", 70, 99),
        (nameof(AlertLimits.SystolicHigh), "Systolic: over, mmHg", 90, 250),
        (nameof(AlertLimits.SystolicLow), "Systolic: under, mmHg", 50, 130),
        (nameof(AlertLimits.DiastolicHigh), "Diastolic: over, mmHg", 50, 150),
        (nameof(AlertLimits.DiastolicLow), "Diastolic: under, mmHg", 25, 90),
        (nameof(AlertLimits.SkinTemperatureHigh), "Skin: over, °C", 33, 42),
        (nameof(AlertLimits.CoreTemperatureHigh), "Core: over, °C", 37, 42),
        (nameof(AlertLimits.RhythmicMovementG), "Rhythmic movement: over, g", 0, 4),
        (nameof(AlertLimits.RhythmicMovementSeconds), "For seconds (0 turns it off)", 0, 45),
    ];

    [BindProperty]
    public AlertLimits Limits { get; set; } = new();

    [BindProperty]
    public long Lesson { get; set; }

    public List<Lesson> Lessons { get; private set; } = [];

    public List<Alert>? Raised { get; private set; }

    public double? ValueOf(string name) => (double?)typeof(AlertLimits).GetProperty(name)!.GetValue(Limits);

    public void OnGet() => Limits = Wearers.LimitsOf(Student);

    public async Task<IActionResult> OnPostSaveAsync()
    {
        var json = JsonSerializer.Serialize(Checked());
        return await ChangeAsync(
            (state, changes) => changes.Save(state.People[Student.Id] with { Limits = json }),
            $"Set alert limits {json}",
            [Student.Id]
        );
    }

    public async Task OnPostTryAsync()
    {
        await database.CatchUpAsync(HttpContext.RequestAborted);
        Raised = await database.Reports.RunAsync(
            () =>
                assignments.LessonsOf(Student.Id).Find(one => one.Id == Lesson) is { } lesson
                    ? reports.Preview(Student, lesson, Checked())
                    : null,
            HttpContext.RequestAborted
        );
    }

    protected override async Task LoadAsync()
    {
        Audit.Look(Viewer, "Viewed details", Student.Id);
        Lessons = await QueryAsync(() => assignments.LessonsOf(Student.Id));
    }

    private AlertLimits Checked()
    {
        Array.ForEach(Fields, field =>
            SchoolException.Unless(
                ValueOf(field.Name) is not { } value || (value >= field.Least && value <= field.Most),
                $"\"{field.Label}\" goes from {field.Least} to {field.Most}."
            )
        );
        return Limits;
    }
}
