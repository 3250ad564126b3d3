using System.Collections.Concurrent;
using System.Security.Cryptography;
using System.Text.Json;
using Microsoft.AspNetCore.Mvc;
using Microsoft.AspNetCore.Mvc.Filters;
using Microsoft.Extensions.Caching.Memory;
using Microsoft.Extensions.Primitives;

namespace Saito.Server.Dashboard.Forms;

/// <summary>
/// Makes a form's action happen once, however often the form is sent. A repeat gets the answer that the first one got,
/// because after a double tap it is the second answer that the browser shows. A form that changed nothing, such as a
/// preview or one that was refused, can be sent again.
/// </summary>
internal sealed class OnceOnlyFilter : IAsyncResourceFilter, IDisposable
{
    /// <summary>The hidden field that tells one showing of a form from the next.</summary>
    public const string Field = "__formId";

    // Past these, new entries are left out until the cache has dropped its oldest.
    private const int MostForms = 100_000;
    private const int MostAnswerBytes = 32 << 20;

    private const string ChangedItem = "Saito.FormChangedSomething";

    private static readonly TimeSpan FormLifetime = TimeSpan.FromDays(1);

    // An answer may hold a password, which is to be shown only to whoever has just asked for it.
    private static readonly TimeSpan AnswerLifetime = TimeSpan.FromMinutes(2);

    private readonly ConcurrentDictionary<string, Task> _running = [];
    private readonly MemoryCache _nextPages = new(new MemoryCacheOptions { SizeLimit = MostForms });
    private readonly MemoryCache _answers = new(new MemoryCacheOptions { SizeLimit = MostAnswerBytes });

    /// <summary>Call it once a change is made. A form that is answered with a redirect counts as one anyway.</summary>
    public static void MarkChanged(HttpContext http) => http.Items[ChangedItem] = true;

    public async Task OnResourceExecutionAsync(ResourceExecutingContext context, ResourceExecutionDelegate next)
    {
        var http = context.HttpContext;
        if (await KeyOfAsync(http) is not { } key)
        {
            await next();
            return;
        }

        var turn = new TaskCompletionSource(TaskCreationOptions.RunContinuationsAsynchronously);
        while (!_running.TryAdd(key, turn.Task))
        {
            await _running.GetValueOrDefault(key, Task.CompletedTask).WaitAsync(http.RequestAborted);
        }

        try
        {
            context.Result = EarlierAnswer(key, http.Response);
            if (context.Result is null)
            {
                await RunAndRememberAsync(key, http, next);
            }
        }
        finally
        {
            _running.TryRemove(key, out _);
            turn.SetResult();
        }
    }

    public void Dispose()
    {
        _nextPages.Dispose();
        _answers.Dispose();
    }

    /// <summary>Another button of the same form, or other text in it, is another action.</summary>
    private static async Task<string?> KeyOfAsync(HttpContext http)
    {
        var request = http.Request;
        if (!HttpMethods.IsPost(request.Method) || !request.HasFormContentType)
        {
            return null;
        }

        var form = await request.ReadFormAsync(http.RequestAborted);
        if (!form.ContainsKey(Field))
        {
            return null;
        }

        var action = new
        {
            User = http.User.Identity?.Name,
            Address = $"{request.Path}{request.QueryString}",
            Fields = form.ToDictionary(field => field.Key, field => field.Value.ToArray()),
            Files = form.Files.Select(file => $"{file.Name} {file.FileName} {file.Length}"),
        };
        return Convert.ToHexString(SHA256.HashData(JsonSerializer.SerializeToUtf8Bytes(action)));
    }

    private IActionResult? EarlierAnswer(string key, HttpResponse response)
    {
        var answer = _answers.Get<Answer>(key);
        if (answer is not null)
        {
            response.Headers.SetCookie = answer.Cookies;
        }

        if (answer is { Page.Length: > 0 })
        {
            return new FileContentResult(answer.Page, "text/html; charset=utf-8");
        }

        return _nextPages.Get<string>(key) is { } nextPage ? new LocalRedirectResult(nextPage) : null;
    }

    private async Task RunAndRememberAsync(string key, HttpContext http, ResourceExecutionDelegate next)
    {
        var response = http.Response;
        var connection = response.Body;
        using var page = new MemoryStream();
        response.Body = page;
        try
        {
            await next();
        }
        finally
        {
            response.Body = connection;
        }

        string? redirect = response.Headers.Location;
        var answer = new Answer(page.ToArray(), response.Headers.SetCookie);
        if (redirect is not null || http.Items.ContainsKey(ChangedItem))
        {
            _nextPages.Set(key, redirect ?? http.Request.Path.ToUriComponent(), Entry(FormLifetime, size: 1));
            _answers.Set(key, answer, Entry(AnswerLifetime, answer.Size));
        }

        // Writing even nothing would start the response, and an error could then no longer be given its page.
        if (answer.Page.Length > 0)
        {
            await connection.WriteAsync(answer.Page, http.RequestAborted);
        }
    }

    private static MemoryCacheEntryOptions Entry(TimeSpan lifetime, int size) =>
        new() { AbsoluteExpirationRelativeToNow = lifetime, Size = size };

    private sealed record Answer(byte[] Page, StringValues Cookies)
    {
        private const int Overhead = 2_000;

        public int Size => Page.Length + Overhead;
    }
}
