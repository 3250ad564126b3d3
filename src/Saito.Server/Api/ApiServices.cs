using System.Text.Json.Serialization;
using Microsoft.AspNetCore.Diagnostics;
using Microsoft.OpenApi;
using Saito.Pipeline.Archiving;
using Saito.Server.Http;
using Saito.Storage;

namespace Saito.Server.Api;

internal static class ApiServices
{
    public static IServiceCollection AddApi(this IServiceCollection services) =>
        services
            .AddRouting()
            .AddProblemDetails()
            .Configure<RouteHandlerOptions>(routes => routes.ThrowOnBadRequest = true)
            .ConfigureHttpJsonOptions(json =>
                json.SerializerOptions.Converters.Add(
                    new JsonStringEnumConverter(System.Text.Json.JsonNamingPolicy.CamelCase)
                )
            )
            .AddOpenApi(openApi =>
                openApi.AddDocumentTransformer(
                    (document, _, _) =>
                    {
                        document.Info = new OpenApiInfo { Title = "Saito", Version = "1" };
                        document.AddComponent(
                            "bearer",
                            new OpenApiSecurityScheme { Type = SecuritySchemeType.Http, Scheme = "bearer" }
                                as IOpenApiSecurityScheme
                        );
                        document.Security =
                        [
                            new OpenApiSecurityRequirement
                            {
                                [new OpenApiSecuritySchemeReference("bearer", document)] = [],
                            },
                        ];
                        return Task.CompletedTask;
                    }
                )
            )
            .AddSingleton<DatabaseCalls>()
            .AddSingleton(Prometheus.Metrics.NewCustomRegistry())
            .AddSingleton<ILoggerProvider, LogCounts>()
            .AddSingleton<PrometheusExporter>();

    /// <summary>Every error is a problem detail. Only those meant for the caller show their message.</summary>
    public static void UseApiErrors(this WebApplication app)
    {
        app.UseExceptionHandler(
            new ExceptionHandlerOptions
            {
                SuppressDiagnosticsCallback = failure => StatusOf(failure.Exception) is not null,
                ExceptionHandler = context =>
                {
                    // The handler starts from a cleared response.
                    Guard(context.Response.Headers);
                    var error = context.Features.Get<IExceptionHandlerFeature>()!.Error;
                    var detail = error.InnerException is System.Text.Json.JsonException json
                        ? $"The body is not the JSON that this route takes. {json.Message}"
                        : error.Message;
                    return Problems.WriteAsync(
                        context,
                        StatusOf(error) ?? 500,
                        StatusOf(error) is null ? null : detail
                    );
                },
            }
        );
        app.UseStatusCodePages(status =>
            Problems.WriteAsync(status.HttpContext, status.HttpContext.Response.StatusCode, null)
        );
        app.Use(
            (context, next) =>
            {
                Guard(context.Response.Headers);
                return next(context);
            }
        );
    }

    public static void MapApi(this WebApplication app)
    {
        app.MapOpenApi().RequireAuthorization(Access.Policies.Monitor);
        app.MapStatus();
        app.MapSchool();
        app.MapAccounts();
        app.MapIntake();
        app.MapDevices();
        app.MapReadings();
        app.MapArchive();
        app.MapAnalysis();
    }

    private static void Guard(IHeaderDictionary headers)
    {
        headers.CacheControl = "no-cache, no-store";
        headers.XContentTypeOptions = "nosniff";
        headers.ContentSecurityPolicy =
            "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";
        headers["Referrer-Policy"] = "same-origin";
    }

    private static int? StatusOf(Exception error) =>
        error switch
        {
            BadHttpRequestException request => request.StatusCode,
            Classroom.SchoolException => StatusCodes.Status400BadRequest,
            StoreException or ArchiveException => StatusCodes.Status503ServiceUnavailable,
            _ => null,
        };
}
