using QRCoder;

namespace Saito.Server.Dashboard.Pages.Admin;

internal sealed class LabelsModel : SaitoPage
{
    public IEnumerable<(string Name, string Image)> Labels =>
        DeviceView
            .All(this)
            .Where(device =>
                device.IsWorn && device.Name.StartsWith($"{Request.Query["start"]}", StringComparison.OrdinalIgnoreCase)
            )
            .Take(DevicesModel.MostAtOnce)
            .Select(device =>
                (
                    device.Name,
                    "data:image/png;base64,"
                        + Convert.ToBase64String(
                            PngByteQRCodeHelper.GetQRCode(
                                $"{Request.Scheme}://{Request.Host}/devices/{Uri.EscapeDataString(device.Name)}",
                                QRCodeGenerator.ECCLevel.M,
                                size: 4
                            )
                        )
                )
            );
}
