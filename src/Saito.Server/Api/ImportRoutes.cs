using System.Threading.RateLimiting;
using Microsoft.AspNetCore.Http.Features;
using Microsoft.AspNetCore.Mvc;
using Saito.Pipeline;
using Saito.Pipeline.Importing;
using Saito.Pipeline.Payloads;
using Saito.Server.Configuration;
using Saito.Server.Http;

namespace Saito.Server.Api;

internal static class ImportRoutes
{
    public const string Route = "/api/import";

    private const int MaxConcurrentImports = 2;

    private static readonly ConcurrencyLimiter Running = new(
        new ConcurrencyLimiterOptions { PermitLimit = MaxConcurrentImports }
    );

    public static void MapImport(this IEndpointRouteBuilder routes) =>
        routes
            .MapPost(Route, ImportAsync)
            .ProducesProblem(400)
            .ProducesProblem(422)
            .ProducesProblem(429)
            .WithSummary(
                "Loads the file in the body, of any size. 422 has a question that one of the parameters answers."
            );

    private static async Task<ImportSummary> ImportAsync(
        HttpContext context,
        Importer importer,
        string? name,
        string? device,
        string? timeZone,
        string? start,
        string? dates,
        [FromQuery(Name = "decimal")] string? decimalMark
    )
    {
        context.Features.GetRequiredFeature<IHttpMaxRequestBodySizeFeature>().MaxRequestBodySize = null;
        context.Features.GetRequiredFeature<IHttpBodyControlFeature>().AllowSynchronousIO = true;
        try
        {
            var options = new ImportOptions
            {
                Name = name ?? "",
                Device = QueryText.Name(device),
                Zone = QueryText.Name(timeZone) is { } zone ? new Settings { TimeZone = zone }.Zone() : null,
                Start = QueryText.Name(start),
                Dates = QueryText.Choice<DateOrder>(dates, nameof(dates)),
                Decimals = QueryText.Choice<DecimalMark>(decimalMark, "decimal"),
                Columns = [.. context.Request.Query["column"].OfType<string>()],
            };
            using var lease = Running.AttemptAcquire();
            if (!lease.IsAcquired)
            {
                throw new BadHttpRequestException(
                    $"{MaxConcurrentImports} imports are running. Try again when one has ended.",
                    StatusCodes.Status429TooManyRequests
                );
            }

            return await DedicatedThread.Run(() => importer.Run(context.Request.Body, options, context.RequestAborted));
        }
        catch (QuestionException question)
        {
            throw new BadHttpRequestException(question.Message, StatusCodes.Status422UnprocessableEntity);
        }
        catch (UserException error)
        {
            throw new BadHttpRequestException(error.Message);
        }
        finally
        {
            // A client reads no response until it has sent all of its file.
            await context
                .Request.Body.CopyToAsync(Stream.Null, context.RequestAborted)
                .ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
        }
    }
}
