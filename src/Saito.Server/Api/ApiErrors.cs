using System.Text.Json;
using Microsoft.AspNetCore.Diagnostics;
using Saito.Classroom;
using Saito.Pipeline.Archiving;
using Saito.Server.Http;
using Saito.Storage;

namespace Saito.Server.Api;

/// <summary>
/// Turns every error into a problem detail. Only errors that are meant for the caller show their message.
/// </summary>
internal static class ApiErrors
{
    public static void UseApiErrors(this WebApplication app)
    {
        app.UseExceptionHandler(
            new ExceptionHandlerOptions
            {
                SuppressDiagnosticsCallback = failure => StatusOf(failure.Exception) is not null,
                ExceptionHandler = WriteProblemAsync,
            }
        );
        app.UseStatusCodePages(status =>
            Problems.WriteAsync(status.HttpContext, status.HttpContext.Response.StatusCode, null)
        );
        app.Use(
            (context, next) =>
            {
                SecurityHeaders.AddTo(context.Response.Headers);
                return next(context);
            }
        );
    }

    private static Task WriteProblemAsync(HttpContext context)
    {
        // The exception handler has cleared the response, headers included.
        SecurityHeaders.AddTo(context.Response.Headers);
        var error = context.Features.Get<IExceptionHandlerFeature>()!.Error;
        if (StatusOf(error) is not { } status)
        {
            return Problems.WriteAsync(context, StatusCodes.Status500InternalServerError, null);
        }

        var detail = error.InnerException is JsonException json
            ? $"The body is not the JSON that this route takes. {json.Message}"
            : error.Message;
        return Problems.WriteAsync(context, status, detail);
    }

    /// <summary>Null for an unexpected error.</summary>
    private static int? StatusOf(Exception error) =>
        error switch
        {
            BadHttpRequestException request => request.StatusCode,
            SchoolException => StatusCodes.Status400BadRequest,
            StoreException or ArchiveException => StatusCodes.Status503ServiceUnavailable,
            _ => null,
        };
}
