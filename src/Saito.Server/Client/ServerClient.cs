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

/// <summary>The API of the server that runs on a data folder, as its admin.</summary>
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

    /// <summary>Returns as soon as the headers of a success are in. Any other answer is thrown, with its detail.</summary>
    public async Task<HttpResponseMessage> SendAsync(
        HttpMethod method,
        string path,
        object? body,
        string accept,
        CancellationToken cancel
    )
    {
        using var request = new HttpRequestMessage(method, path)
        {
            Content = body is null ? null : body as HttpContent ?? JsonContent.Create(body, options: Json),
        };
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
                var isProblem = response.Content.Headers.ContentType?.MediaType == "application/problem+json";
                var problem = isProblem ? await response.Content.ReadFromJsonAsync<ProblemDetails>(cancel) : null;
                throw new UserException(
                    problem?.Detail
                        ?? $"The server at {Address.Http} answered {(int)response.StatusCode} {response.ReasonPhrase}."
                );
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
}
