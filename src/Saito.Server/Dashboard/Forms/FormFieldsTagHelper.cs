using System.Globalization;
using System.Text.Json;
using Microsoft.AspNetCore.Html;
using Microsoft.AspNetCore.Razor.TagHelpers;

namespace Saito.Server.Dashboard.Forms;

/// <summary>
/// Gives every posted form the hidden fields that <see cref="OnceOnlyFilter"/> and <see cref="StaleForm"/> read.
/// </summary>
[HtmlTargetElement("form", Attributes = "[method=post]")]
public sealed class FormFieldsTagHelper : TagHelper
{
    /// <summary>For a form that replaces what is stored: the stored values that it was drawn from, by label.</summary>
    [HtmlAttributeName("based-on")]
    public IReadOnlyDictionary<string, string>? BasedOn { get; set; }

    public override void Process(TagHelperContext context, TagHelperOutput output)
    {
        AddHidden(output, OnceOnlyFilter.Field, Guid.NewGuid().ToString("N"));
        if (BasedOn is not null)
        {
            AddHidden(output, StaleForm.Field, JsonSerializer.Serialize(BasedOn));
        }
    }

    private static void AddHidden(TagHelperOutput output, string name, string value) =>
        output.PostContent.AppendFormat(
            CultureInfo.InvariantCulture,
            """<input type="hidden" name="{0}" value="{1}">""",
            name,
            value
        );
}
