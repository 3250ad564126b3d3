namespace Saito.Server.Hub;

/// <summary>The link's state, and its counts since start-up.</summary>
internal sealed record HubStatus(
    HubState State,
    Uri? Address,
    string[] Topics,
    string[] Watched,
    DateTimeOffset Since,
    string? Problem,
    long Connections,
    long Messages
);
