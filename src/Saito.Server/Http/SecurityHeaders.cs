namespace Saito.Server.Http;

/// <summary>The headers that keep a response out of caches, frames and other sites' scripts.</summary>
internal static class SecurityHeaders
{
    public static void AddTo(IHeaderDictionary headers)
    {
        headers.CacheControl = "no-cache, no-store";
        headers.XContentTypeOptions = "nosniff";
        headers.ContentSecurityPolicy =
            "default-src 'self'; img-src 'self' data:; media-src 'self' blob:; object-src 'none'; base-uri 'none'; "
            + "form-action 'self'; frame-ancestors 'none'";
        headers["Referrer-Policy"] = "same-origin";
    }
}
