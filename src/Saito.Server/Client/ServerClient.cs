using System.CommandLine;
using System.Net;
using System.Net.Http.Headers;
using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;
using System.Text.Json;
using System.Text.Json.Serialization;
using Microsoft.AspNetCore.Mvc;
using Saito.Server.Access;
using Saito.Server.Configuration;

namespace Saito.Server.Client;

/// <summary>Calls the API of the server that runs on a data folder, with that folder's admin token.</summary>
internal sealed class ServerClient : IDisposable
{
    private static readonly JsonSerializerOptions Json = new(JsonSerializerDefaults.Web)
    {
        Converters = { new JsonStringEnumConverter() },
    };

    private readonly HttpClient _http;

    public ServerClient(string dataFolder)
    {
        Address = ServerAddress.Load(dataFolder);
        var handler = new SocketsHttpHandler { UseProxy = false };
        handler.SslOptions.RemoteCertificateValidationCallback = (_, certificate, _, _) => Trusts(certificate);
        _http = new HttpClient(handler) { BaseAddress = Address.Http, Timeout = Timeout.InfiniteTimeSpan };
        _http.DefaultRequestHeaders.Authorization = new AuthenticationHeaderValue(
            "Bearer",
            AdminToken.Read(dataFolder)
        );
    }

    public ServerAddress Address { get; }

    public static ServerClient For(ParseResult parsed) => new(Settings.From(SettingOptions.Read(parsed)).Data);

    public bool Trusts(X509Certificate? certificate) =>
        certificate?.GetCertHashString(HashAlgorithmName.SHA256) == Address.Fingerprint;

    public async Task<T> CallAsync<T>(HttpMethod method, string path, object? body, CancellationToken cancel)
    {
        using var response = await SendAsync(method, path, body, "application/json", cancel);
        return response.StatusCode == HttpStatusCode.NoContent
            ? default!
            : (await response.Content.ReadFromJsonAsync<T>(Json, cancel))!;
    }

    public Task<T> GetAsync<T>(string path, CancellationToken cancel) =>
        CallAsync<T>(HttpMethod.Get, path, null, cancel);

    /// <summary>
    /// Returns as soon as the headers of a successful response arrive. Any other response throws a
    /// <see cref="UserException"/> with the server's explanation.
    /// </summary>
    public async Task<HttpResponseMessage> SendAsync(
        HttpMethod method,
        string path,
        object? body,
        string accept,
        CancellationToken cancel
    )
    {
        using var request = new HttpRequestMessage(method, path) { Content = ContentOf(body) };
        request.Headers.Accept.ParseAdd(accept);
        try
        {
            var response = await _http.SendAsync(request, HttpCompletionOption.ResponseHeadersRead, cancel);
            if (response.IsSuccessStatusCode)
            {
                return response;
            }

            using (response)
            {
                throw new UserException(await ExplanationOfAsync(response, cancel));
            }
        }
        catch (HttpRequestException error)
        {
            throw new UserException(
                $"No server answers at {Address.Http}. Start \"saito serve\" first. ({error.Message})"
            );
        }
    }

    public void Dispose() => _http.Dispose();

    private static HttpContent? ContentOf(object? body) =>
        body switch
        {
            null => null,
            HttpContent content => content,
            _ => JsonContent.Create(body, options: Json),
        };

    private async Task<string> ExplanationOfAsync(HttpResponseMessage failure, CancellationToken cancel)
    {
        var isProblem = failure.Content.Headers.ContentType?.MediaType == "application/problem+json";
        var problem = isProblem ? await failure.Content.ReadFromJsonAsync<ProblemDetails>(cancel) : null;
        return problem?.Detail
            ?? $"The server at {Address.Http} answered {(int)failure.StatusCode} {failure.ReasonPhrase}.";
    }
}
