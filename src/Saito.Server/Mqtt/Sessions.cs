using Saito.Pipeline.Devices;
using Saito.Storage;

namespace Saito.Server.Mqtt;

internal sealed record Will(string Topic, byte[] Payload, TimeSpan Delay);

/// <summary>What MQTT keeps of a client between connections. The connection that has the session owns these members.</summary>
internal sealed class Session(Device device, string clientId)
{
    public Device Device => device;

    public string ClientId => clientId;

    /// <summary>QoS 2 packets that are stored and not yet released. One that comes again is only acknowledged again.</summary>
    public HashSet<ushort> Unreleased { get; } = [];

    public Will? Will { get; set; }

    public TimeSpan Expiry { get; set; }

    // Guarded by the lock of Sessions.
    internal MqttConnection? Connection { get; set; }

    internal long LeftAt { get; set; }

    internal long TakenOverAt { get; set; }
}

/// <summary>
/// The sessions, in memory. A client id counts within its device, so that a device cannot throw another off
/// by using its id, and a cupboard of bands that all call themselves "esp32" still works.
/// </summary>
internal sealed class Sessions(int mostAway, TimeProvider clock, Action<Device, Will> publishWill)
{
    public const int MaxPerDevice = 1_000;
    public static readonly TimeSpan LongestExpiry = TimeSpan.FromDays(1);

    // One takeover is a device that came back before its old connection timed out. Two so close are two senders.
    private static readonly TimeSpan FightWindow = TimeSpan.FromMinutes(1);

    private readonly Lock _gate = new();
    private readonly Dictionary<Device, Dictionary<string, Session>> _ofDevice = [];
    private readonly Dictionary<string, Session> _newestWithId = [];
    private readonly HashSet<Session> _away = [];

    /// <summary>Gives a connection its session, ending any connection that has it. Null if the device has too many connections.</summary>
    public async Task<(Session Session, bool Resumed)?> AttachAsync(
        MqttConnection connection,
        Device device,
        string clientId,
        bool clean
    )
    {
        while (true)
        {
            MqttConnection old;
            lock (_gate)
            {
                var known = _ofDevice.GetValueOrDefault(device)?.GetValueOrDefault(clientId);
                if (known?.Connection is null)
                {
                    // Its will or its end may have fallen due since the last sweep.
                    return Attach(connection, device, clientId, clean, known is null || Expire(known) ? null : known);
                }

                old = known.Connection;
                if (known.TakenOverAt != 0 && clock.GetElapsedTime(known.TakenOverAt) < FightWindow)
                {
                    device.LastSharedClientId = clock.UnixNow();
                }

                connection.TookOverAt = clock.GetTimestamp();
            }

            old.Close(MQTTnet.Protocol.MqttDisconnectReasonCode.SessionTakenOver);
            await old.Detached;
        }
    }

    public void Detach(Session session)
    {
        lock (_gate)
        {
            (session.Connection, session.LeftAt) = (null, clock.GetTimestamp());
            if (_away.Count >= mostAway)
            {
                End(session);
            }
            else
            {
                _away.Add(session);
                Expire(session);
            }
        }
    }

    /// <summary>Publishes the wills that are due and ends the sessions that have expired.</summary>
    public void Expire()
    {
        lock (_gate)
        {
            // A set allows removals while it is enumerated.
            foreach (var session in _away)
            {
                Expire(session);
            }
        }
    }

    /// <summary>Drops what a device left behind, wills included, when its token ends.</summary>
    public void Forget(Device device)
    {
        lock (_gate)
        {
            foreach (var session in _away.Where(session => session.Device == device))
            {
                session.Will = null;
                End(session);
            }
        }
    }

    public bool IsConnected(Device device)
    {
        lock (_gate)
        {
            return _ofDevice.GetValueOrDefault(device)?.Values.Any(session => session.Connection is not null) ?? false;
        }
    }

    private (Session, bool)? Attach(
        MqttConnection connection,
        Device device,
        string clientId,
        bool clean,
        Session? known
    )
    {
        if (!_ofDevice.TryGetValue(device, out var own))
        {
            _ofDevice[device] = own = [];
        }

        if (known is null ? own.Count >= MaxPerDevice : clean)
        {
            if ((known ?? own.Values.FirstOrDefault(session => session.Connection is null)) is not { } spare)
            {
                return null;
            }

            End(spare);
            known = null;
        }

        var session = own[clientId] = known ?? new Session(device, clientId);
        (session.Connection, session.Will, session.TakenOverAt) = (connection, null, connection.TookOverAt);
        _away.Remove(session);
        if (_newestWithId.GetValueOrDefault(clientId) is { Connection: not null } other && other.Device != device)
        {
            device.LastSharedClientId = other.Device.LastSharedClientId = clock.UnixNow();
        }

        _newestWithId[clientId] = session;
        return (session, known is not null);
    }

    /// <summary>True if that ended it.</summary>
    private bool Expire(Session session)
    {
        var away = clock.GetElapsedTime(session.LeftAt);
        if (away >= session.Expiry)
        {
            End(session);
        }
        else if (away >= session.Will?.Delay)
        {
            PublishWill(session);
        }

        return away >= session.Expiry;
    }

    private void End(Session session)
    {
        PublishWill(session);
        _away.Remove(session);
        _ofDevice[session.Device].Remove(session.ClientId);
        if (_newestWithId.GetValueOrDefault(session.ClientId) == session)
        {
            _newestWithId.Remove(session.ClientId);
        }
    }

    private void PublishWill(Session session)
    {
        if (session.Will is { } will)
        {
            session.Will = null;
            publishWill(session.Device, will);
        }
    }
}
