namespace Saito.Server.Hub;

internal enum HubState
{
    Off,
    Connecting,
    Connected,
}
