namespace Saito.Server.Dashboard.Pages.Admin;

/// <summary>Its script streams each file to /api/import, which a form would first copy to disk.</summary>
internal sealed class UploadModel : SaitoPage;
