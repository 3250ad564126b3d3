namespace Saito.Server.Dashboard.Pages.Class;

/// <summary>For the students to see. It has no names and no health data, and its stream carries none.</summary>
internal sealed class ProjectorModel : ClassPage;
