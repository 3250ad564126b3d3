using Saito.Classroom;
using Saito.Classroom.Access;
using Saito.Classroom.Attendance;
using Saito.Classroom.Lessons;
using Saito.Classroom.Live;
using Saito.Classroom.Mail;
using Saito.Pipeline.Ingest;

namespace Saito.Server.Hosting;

internal static class ClassroomServices
{
    public static IServiceCollection AddClassroom(this IServiceCollection services, Settings settings, IConfiguration configuration) => services
        .AddSingleton(MailOf(configuration))
        .AddSingleton(provider => new SchoolClock(provider.GetRequiredService<TimeProvider>(), settings.Zone()))
        .AddSingleton<School>()
        .AddSingleton<AuditLog>()
        .AddSingleton<LiveReadings>()
        .AddSingleton<IReadingWatcher>(provider => provider.GetRequiredService<LiveReadings>())
        .AddSingleton<LessonEdits>()
        .AddSingleton<AssignmentEdits>()
        .AddSingleton<StudentReadings>()
        .AddSingleton<CheckIns>()
        .AddSingleton<ArrivalMail>()
        .AddSingleton<Outbox>()
        .AddHostedService<ClassroomHost>();

    private static MailOptions MailOf(IConfiguration configuration)
    {
        try
        {
            var mail = configuration.GetSection("Mail").Get<MailOptions>(binder => binder.ErrorOnUnknownConfiguration = true) ?? new MailOptions();
            return mail.Host is null || MimeKit.MailboxAddress.TryParse(mail.From ?? "", out _) ? mail : throw new UserException("Mail:Host needs Mail:From, the address that letters come from.");
        }
        catch (InvalidOperationException error)
        {
            throw new UserException($"A Mail setting is wrong. {error.Message}");
        }
    }
}
