using Microsoft.AspNetCore.Mvc;
using Microsoft.AspNetCore.Mvc.Filters;
using Microsoft.AspNetCore.Mvc.RazorPages;
using Saito.Classroom;
using Saito.Classroom.Access;
using Saito.Server.Access;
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

    protected long RouteId(string name = "id") => long.TryParse($"{RouteData.Values[name]}", out var id) ? id : 0;

    protected Task<T> QueryAsync<T>(Func<T> query) =>
        Service<DatabaseCalls>().RunAsync(query, HttpContext.RequestAborted);

    /// <summary>Makes a change, records it, and loads the page afresh so that reloading does not repeat it.</summary>
    protected async Task<IActionResult> ChangeAsync(
        Action change,
        string what,
        IEnumerable<long>? students = null,
        string? then = null
    )
    {
        var firstError = ModelState.Values.SelectMany(value => value.Errors).FirstOrDefault();
        SchoolException.Unless(ModelState.IsValid, $"A value could not be read. {firstError?.ErrorMessage}");
        await QueryAsync(() =>
        {
            change();
            Audit.Record(Viewer, what, students ?? []);
            return true;
        });
        return LocalRedirect(then ?? Request.Path.ToUriComponent());
    }

    protected Task<IActionResult> ChangeAsync(
        Action<SchoolState, RosterChange> decide,
        string what,
        IEnumerable<long>? students = null,
        string? then = null
    ) => ChangeAsync(() => School.ChangeRoster(decide), what, students, then);
}
