using Microsoft.Playwright;

namespace Saito.EndToEnd.Tests.Browser;

internal static class SampleVideo
{
    private const string RecordScript = """
        async () => {
          const canvas = document.createElement("canvas");
          const recorder = new MediaRecorder(canvas.captureStream(), { mimeType: "video/webm;codecs=vp8" });
          const chunks = [];
          recorder.ondataavailable = (event) => chunks.push(event.data);
          recorder.start(100);
          for (let frame = 0; new Blob(chunks).size < 2000; frame++) {
            canvas.getContext("2d").fillText(`${frame}`, (frame * 20) % 280, 10 + (frame % 140));
            await new Promise((resolve) => setTimeout(resolve, 30));
          }
          await new Promise((resolve) => {
            recorder.onstop = resolve;
            recorder.stop();
          });
          return btoa(String.fromCharCode(...new Uint8Array(await new Blob(chunks).arrayBuffer())));
        }
        """;

    /// <summary>A short WebM video, which the browser makes itself.</summary>
    public static async Task<byte[]> RecordAsync(IPage page) =>
        Convert.FromBase64String(await page.EvaluateAsync<string>(RecordScript));

    public static FilePayload FileOf(byte[] video) =>
        new()
        {
            Name = "sit.webm",
            MimeType = "video/webm",
            Buffer = video,
        };
}
