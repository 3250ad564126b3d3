using System.Net;
using System.Text.RegularExpressions;

namespace Saito.EndToEnd.Tests.Dashboard;

/// <summary>A form as a tab holds it, with the hidden fields that it had when the page was opened.</summary>
internal sealed partial class OpenForm(Staff staff, string action, List<(string Name, string Value)> hiddenFields)
{
    /// <summary>Opens a page, and takes its first form or the one for a handler.</summary>
    public static async Task<OpenForm> OpenAsync(Staff staff, string path, string? handler = null)
    {
        var action = handler is null ? path : $"{path}?handler={handler}";
        var page = await staff.Http.GetStringAsync(path);
        var form = Form().Matches(page).Select(match => match.Value);
        var markup = form.First(one => handler is null || one.Contains(action, StringComparison.Ordinal));
        var hidden = HiddenField()
            .Matches(markup)
            .Select(match => (match.Groups[1].Value, WebUtility.HtmlDecode(match.Groups[2].Value)));
        return new OpenForm(staff, action, [.. hidden]);
    }

    /// <summary>Sends it, and returns the page that follows as text. A value of bytes is sent as an MP4 file.</summary>
    public async Task<string> SendAsync(params (string Name, object Value)[] fields)
    {
        using var body = new MultipartFormDataContent();
        foreach (var (name, value) in hiddenFields)
        {
            body.Add(new StringContent(value), name);
        }

        foreach (var (name, value) in fields)
        {
            if (value is byte[] file)
            {
                body.Add(new ByteArrayContent(file), name, "video.mp4");
            }
            else
            {
                body.Add(new StringContent($"{value}"), name);
            }
        }

        using var response = await staff.Http.PostAsync(action, body);
        return WebUtility.HtmlDecode(await response.EnsureSuccessStatusCode().Content.ReadAsStringAsync());
    }

    [GeneratedRegex("<form.*?</form>", RegexOptions.Singleline)]
    private static partial Regex Form();

    [GeneratedRegex("name=\"(__[A-Za-z]+)\"[^>]* value=\"([^\"]*)\"")]
    private static partial Regex HiddenField();
}
