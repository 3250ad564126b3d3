using Saito.Classroom;
using Saito.Classroom.Access;
using Saito.Classroom.Alerts.Board;
using Saito.Classroom.Alerts.Monitoring;
using Saito.Classroom.Alerts.Rules;
using Saito.Classroom.Attendance;
using Saito.Classroom.District;
using Saito.Classroom.Lessons;
using Saito.Classroom.Live;
using Saito.Classroom.Mail;
using Saito.Classroom.Reports;
using Saito.Pipeline.Payloads;
using Saito.Server.Configuration;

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
            .AddLiveReadings()
            .AddAlertRules()
            .AddSchool()
            .AddDistrict()
            .AddAuditLog()
            .AddLessons()
            .AddAttendance()
            .AddMail()
            .AddMonitoring()
            .AddAlertBoard()
            .AddSingleton<LessonReports>();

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
