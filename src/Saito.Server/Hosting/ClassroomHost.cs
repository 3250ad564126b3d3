using Saito.Classroom;
using Saito.Classroom.Access;
using Saito.Classroom.Alerting;
using Saito.Classroom.Alerts;
using Saito.Classroom.Attendance;
using Saito.Classroom.District;
using Saito.Classroom.Lessons;
using Saito.Classroom.Live;
using Saito.Classroom.Mail;
using Saito.Pipeline;
using Saito.Pipeline.Writing;
using Saito.Server.Access;
using Saito.Server.Hub;
using Saito.Storage;

namespace Saito.Server.Hosting;

/// <summary>Runs the school's chores. Each has a thread, so that a mail server that hangs holds up nothing else.</summary>
internal sealed class ClassroomHost(
    Store store,
    School school,
    SchoolClock clock,
    LiveReadings live,
    LessonEdits lessons,
    CheckIns checkIns,
    ArrivalMail arrivals,
    Outbox outbox,
    AuditLog audit,
    LiveRules rules,
    Wearers wearers,
    AlertBoard board,
    Escalation escalation,
    Peers peers,
    ReadingWriter writer,
    HubLink hub,
    WelcomeLink welcome,
    Workers workers,
    IHostApplicationLifetime lifetime,
    TimeProvider time,
    ILogger<ClassroomHost> log
) : IHostedService
{
    private static readonly TimeSpan Period = TimeSpan.FromSeconds(1);
    private static readonly TimeSpan SlowPeriod = TimeSpan.FromSeconds(5);
    private static readonly TimeSpan HubCatchUp = TimeSpan.FromMinutes(1);

    private int _hasWelcomed;
    private long _scansRead = -1;
    private long _arrivalsWrittenAt;

    public Task StartAsync(CancellationToken cancellationToken)
    {
        school.Changed += wearers.Tell;

        // Before any reading, or a clock that is set back in the first second, as at boot, would go unnoticed.
        Tick();

        // A database that is away has already been reported, and must not hold up the readings a second time.
        if (store.IsPrepared)
        {
            Refresh();
        }

        Every(Period, "Watching for silence", _ => Tick());
        Every(SlowPeriod, "Following who has which device", _ => wearers.Tell());
        Every(SlowPeriod, "Calling the webhook", escalation.Post);
        Every(Period, "Reading the roster", _ => Refresh());
        Every(Period, "Recording arrivals", RecordArrivals);
        Every(SlowPeriod, "Sending mail", outbox.Send);
        lifetime.ApplicationStarted.Register(Welcome);
        return Task.CompletedTask;
    }

    public Task StopAsync(CancellationToken cancellationToken) =>
        Task.WhenAny(Blocking.Run(Leave), Task.Delay(SlowPeriod, CancellationToken.None));

    private void Tick()
    {
        rules.Tick(clock.Now);
        live.SampleRates(clock.Now);
    }

    private void Refresh()
    {
        if (!school.State.IsLoaded)
        {
            live.Know(store.Series.Find().Select(series => series.Name));
        }

        school.Refresh();
        Welcome();
        if (!store.IsEmbedded)
        {
            peers.Meet(wearers.HeardLessons);
        }

        lessons.EndForgotten();
        escalation.Mail();
        Save();
    }

    /// <summary>Once the server listens and the database has answered, whichever comes last.</summary>
    private void Welcome()
    {
        if (
            lifetime.ApplicationStarted.IsCancellationRequested
            && school.State is { IsLoaded: true, Accounts.Count: 0 }
            && welcome.DemoAccount is null
            && Interlocked.Exchange(ref _hasWelcomed, 1) == 0
        )
        {
            welcome.Announce();
        }
    }

    private void Leave()
    {
        Save();
        peers.Leave();
    }

    private void Save()
    {
        board.Save();
        audit.Flush();
    }

    private void RecordArrivals(CancellationToken stop)
    {
        var scans = checkIns.Scans;
        if (
            school.State.People.Count == 0
            || (scans == _scansRead && time.GetElapsedTime(_arrivalsWrittenAt) < SlowPeriod)
        )
        {
            return;
        }

        // Nobody is reported missing while their scan may still be in the journal.
        if (scans == _scansRead || writer.CatchUpAsync(SlowPeriod, stop).GetAwaiter().GetResult())
        {
            checkIns.ReadScans(scans, othersStore: peers.Count > 0);
            arrivals.Write(
                scansMayWait: hub.Status is var link
                    && (
                        link.State == HubState.Connecting
                        || (link.State == HubState.Connected && time.GetUtcNow() - link.Since < HubCatchUp)
                    )
            );
            (_scansRead, _arrivalsWrittenAt) = (scans, time.GetTimestamp());
        }
    }

    private void Every(TimeSpan period, string work, Action<CancellationToken> chore) =>
        workers.Start(stop =>
        {
            var outage = new Outage(work, time, log);
            while (!stop.WaitHandle.WaitOne(period))
            {
                try
                {
                    chore(stop);
                    outage.Succeeded();
                }
                catch (Exception error) when (!stop.IsCancellationRequested)
                {
                    // No chore is worth stopping the readings for.
                    outage.Failed(error);
                }
            }
        });
}
