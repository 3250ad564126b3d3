using Saito.Classroom;
using Saito.Classroom.Access;
using Saito.Server.Access;
using Saito.Server.Http;
using Saito.Storage.School;

namespace Saito.Server.Api;

internal sealed record NewPassword(string Password);

internal static class AccountRoutes
{
    public static void MapAccounts(this IEndpointRouteBuilder routes) =>
        routes
            .MapPost("/api/accounts/{name}/password", ResetAsync)
            .ProducesProblem(404)
            .WithSummary("Gives an account a new password, which is shown this once, and signs it out.");

    private static Account Find(SchoolState state, string name) =>
        Accounts.Find(state, name)
        ?? throw new BadHttpRequestException($"There is no account {name}.", StatusCodes.Status404NotFound);

    private static Task<NewPassword> ResetAsync(
        string name,
        HttpContext context,
        School school,
        AuditLog audit,
        DatabaseCalls database
    ) =>
        database.RunAsync(
            () =>
            {
                var password = Accounts.NewPassword();
                var hash = Accounts.Hash(password);
                school.ChangeRoster((state, change) => change.SetPassword(Find(state, name).Id, hash));
                audit.Record(context.User.AsViewer(), $"Reset the password of {name}");
                return new NewPassword(password);
            },
            context.RequestAborted
        );
}
