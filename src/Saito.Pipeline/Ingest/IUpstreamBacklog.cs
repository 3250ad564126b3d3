namespace Saito.Pipeline.Ingest;

/// <summary>A broker between the devices and Saito, which queues their messages while the link to it is down.</summary>
public interface IUpstreamBacklog
{
    /// <summary>Whether messages that devices have sent may still be waiting there.</summary>
    bool MayHoldMessages { get; }
}
