using System.Buffers;
using MQTTnet.Packets;
using MQTTnet.Protocol;
using Saito.Pipeline.Ingest;

namespace Saito.Server.Mqtt;

/// <summary>
/// The rules of MQTT after sign-in: what each packet does and what it is answered with. It writes the
/// answers to a buffer, and leaves it to the connection to send them once the journal has synced.
/// </summary>
internal sealed class Conversation(Session session, PacketCodec codec, IBufferWriter<byte> answers)
{
    public const ushort ReceiveMaximum = 4096;
    public const ushort TopicAliasMaximum = 256;
    private const int AliasedTopicLength = 512;

    private string?[]? _aliases;
    private int _unsentAcks;

    public bool HasEnded { get; private set; }

    public void AnswersSent() => _unsentAcks = 0;

    public void Handle(MqttPacket packet, Intake intake)
    {
        switch (packet)
        {
            case MqttPublishPacket publish:
                Publish(publish, intake);
                break;
            case MqttPubRelPacket release:
                var reason = session.Unreleased.Remove(release.PacketIdentifier)
                    ? MqttPubCompReasonCode.Success
                    : MqttPubCompReasonCode.PacketIdentifierNotFound;
                codec.Write(
                    new MqttPubCompPacket { PacketIdentifier = release.PacketIdentifier, ReasonCode = reason },
                    answers
                );
                break;
            case MqttPingReqPacket:
                codec.Write(MqttPingRespPacket.Instance, answers);
                break;
            case MqttSubscribePacket subscribe:
                // No device may read anything.
                var refusals = subscribe.TopicFilters.ConvertAll(_ =>
                    codec.IsVersion5 ? MqttSubscribeReasonCode.NotAuthorized : MqttSubscribeReasonCode.UnspecifiedError
                );
                codec.Write(
                    new MqttSubAckPacket { PacketIdentifier = subscribe.PacketIdentifier, ReasonCodes = refusals },
                    answers
                );
                break;
            case MqttUnsubscribePacket unsubscribe:
                var reasons = unsubscribe.TopicFilters.ConvertAll(_ => MqttUnsubscribeReasonCode.NoSubscriptionExisted);
                codec.Write(
                    new MqttUnsubAckPacket { PacketIdentifier = unsubscribe.PacketIdentifier, ReasonCodes = reasons },
                    answers
                );
                break;
            case DisconnectPacket goodbye:
                Disconnect(goodbye);
                break;
        }
    }

    private void Publish(MqttPublishPacket publish, Intake intake)
    {
        var (topic, id, level) = (TopicOf(publish), publish.PacketIdentifier, publish.QualityOfServiceLevel);
        var payload = publish.Payload.FirstSpan;

        // The packet is used again, and must not keep a large buffer alive until then.
        publish.Payload = default;
        if (level == MqttQualityOfServiceLevel.AtMostOnce)
        {
            intake.Accept(session.Device, topic, payload);
            return;
        }

        var isRepeat = level == MqttQualityOfServiceLevel.ExactlyOnce && session.Unreleased.Contains(id);
        if (codec.IsVersion5 && !isRepeat && _unsentAcks + session.Unreleased.Count >= ReceiveMaximum)
        {
            throw new ProtocolException(
                MqttDisconnectReasonCode.ReceiveMaximumExceeded,
                $"More than {ReceiveMaximum} messages are in flight."
            );
        }

        // MQTT 3.1.1 cannot say no. There the message is acknowledged, and found among the rejects.
        var allowed = isRepeat || intake.Accept(session.Device, topic, payload) || !codec.IsVersion5;
        if (level == MqttQualityOfServiceLevel.AtLeastOnce)
        {
            _unsentAcks++;
            if (allowed)
            {
                PacketCodec.WritePubAck(id, answers);
            }
            else
            {
                codec.Write(
                    new MqttPubAckPacket { PacketIdentifier = id, ReasonCode = MqttPubAckReasonCode.NotAuthorized },
                    answers
                );
            }

            return;
        }

        if (allowed)
        {
            session.Unreleased.Add(id);
        }

        codec.Write(
            new MqttPubRecPacket
            {
                PacketIdentifier = id,
                ReasonCode = allowed ? MqttPubRecReasonCode.Success : MqttPubRecReasonCode.NotAuthorized,
            },
            answers
        );
    }

    private string TopicOf(MqttPublishPacket publish)
    {
        var (topic, alias) = (publish.Topic, publish.TopicAlias);
        if (alias > TopicAliasMaximum || (alias > 0 && topic.Length > AliasedTopicLength))
        {
            throw new ProtocolException(
                MqttDisconnectReasonCode.TopicAliasInvalid,
                $"Topic aliases go up to {TopicAliasMaximum}, for topics of up to {AliasedTopicLength} characters."
            );
        }

        if (topic.Length == 0)
        {
            return _aliases?[alias] ?? throw ProtocolException.Breach("PUBLISH has neither a topic nor a known alias.");
        }

        if (alias > 0)
        {
            (_aliases ??= new string[TopicAliasMaximum + 1])[alias] = topic;
        }

        return topic;
    }

    private void Disconnect(DisconnectPacket goodbye)
    {
        if (goodbye.SessionExpiry is { } seconds)
        {
            session.Expiry =
                session.Expiry > TimeSpan.Zero || seconds == 0
                    ? Handshake.Capped(seconds)
                    : throw ProtocolException.Breach("A session that was to end with its connection cannot be kept.");
        }

        if (goodbye.DropsWill)
        {
            session.Will = null;
        }

        HasEnded = true;
    }
}
