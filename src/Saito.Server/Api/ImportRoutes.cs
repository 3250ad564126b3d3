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

    private const int MostAtOnce = 2;

    private static readonly ConcurrencyLimiter Running = new(
        new ConcurrencyLimiterOptions { PermitLimit = MostAtOnce }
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
        [FromQuery(Name = "decimal")] string? mark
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
                Decimals = QueryText.Choice<DecimalMark>(mark, "decimal"),
                Columns = [.. context.Request.Query["column"].OfType<string>()],
            };
            using var turn = Running.AttemptAcquire();
            return turn.IsAcquired
                ? await Blocking.Run(() => importer.Run(context.Request.Body, options, context.RequestAborted))
                : throw new BadHttpRequestException(
                    $"{MostAtOnce} imports are running. Try again when one has ended.",
                    StatusCodes.Status429TooManyRequests
                );
        }
        catch (Exception error) when (error is QuestionException or UserException)
        {
            throw new BadHttpRequestException(
                error.Message,
                error is UserException ? StatusCodes.Status400BadRequest : StatusCodes.Status422UnprocessableEntity
            );
        }
        finally
        {
            // A client reads no answer until it has sent all of its file.
            await context
                .Request.Body.CopyToAsync(Stream.Null, context.RequestAborted)
                .ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
        }
    }
}
