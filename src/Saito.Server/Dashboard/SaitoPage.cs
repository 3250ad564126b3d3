using Microsoft.AspNetCore.Mvc;
using Microsoft.AspNetCore.Mvc.Filters;
using Microsoft.AspNetCore.Mvc.RazorPages;
using Saito.Classroom;
using Saito.Classroom.Access;
using Saito.Server.Access;
using Saito.Server.Dashboard.Forms;
using Saito.Server.Http;
using Saito.Storage;
using Saito.Storage.School;

namespace Saito.Server.Dashboard;

/// <summary>What all pages share. A page is for admins unless its class says otherwise.</summary>
internal abstract class SaitoPage : PageModel
{
    public School School => Service<School>();

    public SchoolState State => School.State;

    public SchoolClock Clock => Service<SchoolClock>();

    public AuditLog Audit => Service<AuditLog>();

    public Viewer Viewer => User.AsViewer();

    /// <summary>Why the form was not saved.</summary>
    public string? Error { get; private set; }

    /// <summary>The name of the field that <see cref="Error"/> is about, if it is about one.</summary>
    public string? ErrorField { get; private set; }

    /// <summary>What has changed since the form was opened, if that is why it was refused.</summary>
    public List<string> NewerChanges { get; private set; } = [];

    /// <summary>
    /// For a form's based-on attribute. A preview shows what was typed, so it keeps the old one.
    /// </summary>
    public IReadOnlyDictionary<string, string> Basis =>
        (Error is null ? StaleForm.BasisOf(Request) : null) ?? StoredValues(State);

    public T Service<T>()
        where T : notnull => HttpContext.RequestServices.GetRequiredService<T>();

    /// <summary>
    /// Finds what the page is about, and loads what it shows. A failed form shows the page again, and so loads it.
    /// </summary>
    [NonHandler]
    public override async Task OnPageHandlerExecutionAsync(
        PageHandlerExecutingContext context,
        PageHandlerExecutionDelegate next
    )
    {
        // Every page has a form, and the keys that sign forms are in the database.
        _ = School.LoadedState;
        if (!Find())
        {
            context.Result = NotFound();
            return;
        }

        if (context.HandlerMethod is null)
        {
            await LoadAsync();
        }

        var done = await next();
        if (done.Exception is SchoolException or StoreException or BadHttpRequestException)
        {
            Error = done.Exception.Message;
            ErrorField = (done.Exception as SchoolException)?.Field;
            done.ExceptionHandled = true;
            done.Result = Page();
            await LoadAsync();
        }
        else if (context.HandlerMethod is not null && done is { Exception: null, Result: PageResult })
        {
            await LoadAsync();
        }
    }

    /// <summary>False if the route names something that this viewer may not see.</summary>
    protected virtual bool Find() => true;

    protected virtual Task LoadAsync() => Task.CompletedTask;

    /// <summary>What this page's form replaces when it is saved, by label and in words for the user.</summary>
    protected virtual Dictionary<string, string> StoredValues(SchoolState state) => [];

    protected long RouteId(string name = "id") => long.TryParse($"{RouteData.Values[name]}", out var id) ? id : 0;

    protected Task<T> QueryAsync<T>(Func<T> query) =>
        Service<DatabaseCalls>().RunAsync(query, HttpContext.RequestAborted);

    /// <summary>Makes a change unless its form is stale, records it, and goes on to a fresh page.</summary>
    protected Task<IActionResult> ChangeAsync(
        Action change,
        string what,
        IEnumerable<long>? students = null,
        string? then = null
    )
    {
        return CommitAsync(CheckAndChange, what, students, then);

        void CheckAndChange()
        {
            RefuseIfStale(State);
            change();
        }
    }

    /// <summary>The form is checked as part of the decision, so that no other change can come between.</summary>
    protected Task<IActionResult> ChangeAsync(
        Action<SchoolState, RosterChange> decide,
        string what,
        IEnumerable<long>? students = null,
        string? then = null
    )
    {
        return CommitAsync(() => School.ChangeRoster(CheckAndDecide), what, students, then);

        void CheckAndDecide(SchoolState state, RosterChange change)
        {
            RefuseIfStale(state);
            decide(state, change);
        }
    }

    private async Task<IActionResult> CommitAsync(Action change, string what, IEnumerable<long>? students, string? then)
    {
        foreach (var (field, entry) in ModelState)
        {
            if (entry.Errors.Count > 0)
            {
                throw new SchoolException($"A value could not be read. {entry.Errors[0].ErrorMessage}")
                {
                    Field = field,
                };
            }
        }

        // A browser drops a request when it sends the form again. The repeat needs to know how this one ended.
        HttpContext.RequestAborted = CancellationToken.None;
        await QueryAsync(() =>
        {
            change();
            Audit.Record(Viewer, what, students ?? []);
            return true;
        });
        OnceOnlyFilter.MarkChanged(HttpContext);
        return LocalRedirect(then ?? Request.Path.ToUriComponent());
    }

    private void RefuseIfStale(SchoolState state)
    {
        if (StaleForm.BasisOf(Request) is { } basis)
        {
            NewerChanges = StaleForm.Changes(basis, StoredValues(state));
            SchoolException.Unless(NewerChanges.Count == 0, "This has been changed since you opened the page.");
        }
    }
}
