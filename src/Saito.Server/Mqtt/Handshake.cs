using MQTTnet.Packets;
using MQTTnet.Protocol;
using Saito.Pipeline;
using Saito.Pipeline.Devices;

namespace Saito.Server.Mqtt;

/// <summary>Answers CONNECT.</summary>
internal static class Handshake
{
    /// <summary>The most that a stranger can make the server hold.</summary>
    public const int MaxConnectBytes = 16 << 10;

    // A client that takes less than this could never be told that it is welcome.
    private const int WelcomeBytes = 21;
    private const int AssignedIdBytes = 35;

    /// <summary>MQTT 3.1.1's CONNACK for a version that the server does not speak.</summary>
    public static ReadOnlySpan<byte> UnknownVersionAnswer => [0x20, 2, 0, 1];

    public static TimeSpan Capped(uint seconds) =>
        TimeSpan.FromSeconds(Math.Min(seconds, Sessions.LongestExpiry.TotalSeconds));

    /// <summary>Returns the answer and, if it is a welcome, the session.</summary>
    public static async Task<(MqttConnAckPacket Answer, Session? Session)> RunAsync(
        MqttConnectPacket connect,
        bool version5,
        MqttConnection connection,
        MqttListener listener
    )
    {
        var refusal = connect switch
        {
            { WillFlag: true } when !Topics.IsName(connect.WillTopic) => version5
                ? MqttConnectReasonCode.TopicNameInvalid
                : throw ProtocolException.Breach("MQTT 3.1.1 has no answer to a bad will topic."),
            { ClientId: "", CleanSession: false } when !version5 => MqttConnectReasonCode.ClientIdentifierNotValid,
            _ when listener.IsBusy => MqttConnectReasonCode.ServerBusy,
            { AuthenticationMethod: not null } => MqttConnectReasonCode.BadAuthenticationMethod,
            { MaximumPacketSize: > 0 }
                when connect.MaximumPacketSize < WelcomeBytes + (connect.ClientId.Length == 0 ? AssignedIdBytes : 0) =>
                MqttConnectReasonCode.ImplementationSpecificError,
            _ => MqttConnectReasonCode.Success,
        };
        if (refusal != MqttConnectReasonCode.Success)
        {
            return Refuse(listener, refusal);
        }

        // Named first and checked second, so that a revocation in between finds this connection or fails the check.
        connection.Device = SignIn(connect, listener.Accounts);
        if (SignIn(connect, listener.Accounts) is not { } device || connection.Device is null)
        {
            return Refuse(listener, MqttConnectReasonCode.BadUserNameOrPassword);
        }

        var assignedId = connect.ClientId.Length == 0 ? Guid.NewGuid().ToString("N") : null;
        if (
            await listener.Sessions.AttachAsync(
                connection,
                device,
                assignedId ?? connect.ClientId,
                connect.CleanSession
            )
            is not var (session, resumed)
        )
        {
            return Refuse(listener, MqttConnectReasonCode.QuotaExceeded);
        }

        session.Expiry = Capped(
            version5 ? connect.SessionExpiryInterval
            : connect.CleanSession ? 0
            : uint.MaxValue
        );
        session.Will = connect.WillFlag
            ? new Will(connect.WillTopic, connect.WillMessage ?? [], Capped(connect.WillDelayInterval))
            : null;
        var welcome = new MqttConnAckPacket
        {
            IsSessionPresent = resumed,
            AssignedClientIdentifier = assignedId,
            SessionExpiryInterval = (uint)session.Expiry.TotalSeconds,
            ReceiveMaximum = Conversation.ReceiveMaximum,
            TopicAliasMaximum = Conversation.TopicAliasMaximum,
            MaximumPacketSize = Limits.PacketBytes,
        };
        return (WithDefaults(welcome), session);
    }

    /// <summary>ThingsBoard's devices give the token as their user name, and Azure's give HOST/DEVICE/?api-version=….</summary>
    private static Device? SignIn(MqttConnectPacket connect, DeviceAccounts accounts)
    {
        var user = connect.Username ?? "";
        return connect.Password is { Length: > 0 } token
            ? accounts.SignIn(user.Split('/') is [_, var device, ..] ? device : user, token)
            : accounts.SignInByToken(user);
    }

    private static (MqttConnAckPacket, Session?) Refuse(MqttListener listener, MqttConnectReasonCode reason)
    {
        listener.CountRefusal(reason);
        var code = reason switch
        {
            MqttConnectReasonCode.BadUserNameOrPassword => MqttConnectReturnCode.ConnectionRefusedBadUsernameOrPassword,
            MqttConnectReasonCode.ClientIdentifierNotValid => MqttConnectReturnCode.ConnectionRefusedIdentifierRejected,
            _ => MqttConnectReturnCode.ConnectionRefusedServerUnavailable,
        };
        return (WithDefaults(new MqttConnAckPacket { ReasonCode = reason, ReturnCode = code }), null);
    }

    // MQTTnet's defaults announce a server that has none of this, and a client may then hang up rather than set the retain flag.
    private static MqttConnAckPacket WithDefaults(MqttConnAckPacket answer)
    {
        answer.MaximumQoS = MqttQualityOfServiceLevel.ExactlyOnce;
        answer.RetainAvailable =
            answer.WildcardSubscriptionAvailable =
            answer.SharedSubscriptionAvailable =
            answer.SubscriptionIdentifiersAvailable =
                true;
        return answer;
    }
}
