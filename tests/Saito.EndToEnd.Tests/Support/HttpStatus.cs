using System.Net;

namespace Saito.EndToEnd.Tests.Support;

internal static class HttpStatus
{
    /// <summary>Does not wait for the body, which may be an endless stream.</summary>
    public static async Task<HttpStatusCode> StatusOfAsync(this HttpClient http, string path)
    {
        using var response = await http.GetAsync(path, HttpCompletionOption.ResponseHeadersRead);
        return response.StatusCode;
    }
}
