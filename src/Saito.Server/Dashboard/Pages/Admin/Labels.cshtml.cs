using QRCoder;

namespace Saito.Server.Dashboard.Pages.Admin;

internal sealed class LabelsModel : SaitoPage
{
    public IEnumerable<(string Name, string Image)> Labels =>
        DeviceView
            .All(this)
            .Where(NeedsLabel)
            .Take(DevicesModel.MostAtOnce)
            .Select(device => (device.Name, QrImageUrl(device.Name)));

    private bool NeedsLabel(DeviceView device) =>
        device.IsWorn && device.Name.StartsWith($"{Request.Query["start"]}", StringComparison.OrdinalIgnoreCase);

    private string QrImageUrl(string deviceName)
    {
        var link = $"{Request.Scheme}://{Request.Host}/devices/{Uri.EscapeDataString(deviceName)}";
        var png = PngByteQRCodeHelper.GetQRCode(link, QRCodeGenerator.ECCLevel.M, size: 4);
        return $"data:image/png;base64,{Convert.ToBase64String(png)}";
    }
}
