using Saito.Classroom;
using Saito.Classroom.Access;
using Saito.Classroom.Alerting;
using Saito.Classroom.Alerts;
using Saito.Classroom.Attendance;
using Saito.Classroom.District;
using Saito.Classroom.Lessons;
using Saito.Classroom.Live;
using Saito.Classroom.Mail;
using Saito.Classroom.Reports;
using Saito.Pipeline.Ingest;

namespace Saito.Server.Hosting;

internal static class ClassroomServices
{
    public static IServiceCollection AddClassroom(
        this IServiceCollection services,
        Settings settings,
        IConfiguration configuration
    ) =>
        services
            .AddSingleton(
                Section<MailOptions>(
                    configuration,
                    "Smtp",
                    mail => mail.Host is null || IsAddress(mail.From),
                    "Smtp:Host needs Smtp:From, the address that letters come from."
                )
            )
            .AddSingleton(
                Section<EscalationOptions>(
                    configuration,
                    "Escalation",
                    to =>
                        to.Addresses().All(IsAddress)
                        && to.Webhook is null or { IsAbsoluteUri: true, Scheme: "http" or "https" },
                    "Escalation:To takes e-mail addresses with commas between them, and Escalation:Webhook an http or https address."
                )
            )
            .AddSingleton(
                Section<MatOptions>(
                    configuration,
                    "Mat",
                    mat => mat == new MatOptions() || mat.Size() is not null,
                    "Mat:LengthCm and Mat:WidthCm go together."
                )
            )
            .AddSingleton(provider => new SchoolClock(provider.GetRequiredService<TimeProvider>(), settings.Zone()))
            .AddSingleton<School>()
            .AddSingleton<Peers>()
            .AddSingleton<AuditLog>()
            .AddSingleton<LiveReadings>()
            .AddSingleton<IReadingWatcher>(provider => provider.GetRequiredService<LiveReadings>())
            .AddSingleton<LessonEdits>()
            .AddSingleton<AssignmentEdits>()
            .AddSingleton<StudentReadings>()
            .AddSingleton<CheckIns>()
            .AddSingleton<ArrivalMail>()
            .AddSingleton<Outbox>()
            .AddSingleton<LiveRules>()
            .AddSingleton<IReadingWatcher>(provider => provider.GetRequiredService<LiveRules>())
            .AddSingleton<Wearers>()
            .AddSingleton<AlertBoard>()
            .AddSingleton<Escalation>()
            .AddSingleton<LessonReports>()
            .AddHostedService<ClassroomHost>();

    private static bool IsAddress(string? text) =>
        MimeKit.MailboxAddress.TryParse(text ?? "", out var address) && address.Domain.Length > 0;

    private static T Section<T>(IConfiguration configuration, string name, Func<T, bool> isSound, string advice)
        where T : new()
    {
        try
        {
            var options = configuration.GetSection(name).Get<T>(binder => binder.ErrorOnUnknownConfiguration = true)
                ?? new T();
            return isSound(options) ? options : throw new UserException(advice);
        }
        catch (InvalidOperationException error)
        {
            throw new UserException($"A setting in {name} is wrong. {error.Message}");
        }
    }
}
