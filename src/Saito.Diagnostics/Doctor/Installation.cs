using Saito.Classroom.Alerts.Board;
using Saito.Classroom.Mail;
using Saito.Pipeline.Archiving;
using Saito.Pipeline.Journal;
using Saito.Storage;

namespace Saito.Diagnostics.Doctor;

/// <summary>The options that the server would start with, and what it found when it loaded its certificate.</summary>
public sealed record Installation(
    StoreOptions Store,
    JournalOptions Journal,
    ArchiveOptions Archive,
    MailOptions Mail,
    EscalationOptions Escalation,
    List<Finding> TlsFindings
);
