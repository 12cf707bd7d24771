#include "transport/screen.h"

#include "proto/envelope.h"

#include <string.h>

enum {
    // A whole message under the smallest MTU. ENet believes any count up to a million, and keeps a bit for each.
    MAX_FRAGMENTS = 4,
    // Packets that wait for an earlier one. ENet limits only their bytes, and searches them all for each that comes.
    MAX_WAITING_PACKETS = 1024,
};

static uint32_t header_bits(const ENetHost *host)
{
    return (uint32_t)host->receivedData[0] << 8 | host->receivedData[1];
}

uint32_t screen_peer(const ENetHost *host)
{
    return header_bits(host) & ENET_PROTOCOL_MAXIMUM_PEER_ID;
}

static size_t header_size(const ENetHost *host)
{
    return header_bits(host) & ENET_PROTOCOL_HEADER_FLAG_SENT_TIME ? sizeof(ENetProtocolHeader) : sizeof(uint16_t);
}

bool screen_is_stray(const ENetHost *host)
{
    if (host->receivedDataLength < sizeof(uint16_t) + sizeof(ENetProtocolCommandHeader)) {
        return true;
    }
    uint32_t index = screen_peer(host);
    if (index == ENET_PROTOCOL_MAXIMUM_PEER_ID) {
        return (host->receivedData[header_size(host)] & ENET_PROTOCOL_COMMAND_MASK) != ENET_PROTOCOL_COMMAND_CONNECT;
    }
    return index >= host->peerCount || host->peers[index].state == ENET_PEER_STATE_DISCONNECTED ||
           host->peers[index].address.host != host->receivedAddress.host ||
           host->peers[index].address.port != host->receivedAddress.port;
}

bool screen_lone_state(const ENetHost *host, Reader *message)
{
    ENetProtocolSendUnreliable command;
    size_t start = header_size(host) + sizeof command;
    if (screen_peer(host) >= host->peerCount || host->receivedDataLength < start ||
        header_bits(host) & ENET_PROTOCOL_HEADER_FLAG_COMPRESSED) {
        return false;
    }
    ENetPeer *peer = &host->peers[screen_peer(host)];
    memcpy(&command, host->receivedData + header_size(host), sizeof command);
    *message = reader_of(host->receivedData + start, host->receivedDataLength - start);
    uint32_t session = (header_bits(host) & ENET_PROTOCOL_HEADER_SESSION_MASK) >> ENET_PROTOCOL_HEADER_SESSION_SHIFT;
    return command.header.command == ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE &&
           command.header.channelID == CHANNEL_STATE && ENET_NET_TO_HOST_16(command.dataLength) == message->size &&
           message->size <= host->maximumPacketSize && peer->state == ENET_PEER_STATE_CONNECTED &&
           session == peer->incomingSessionID && enet_list_empty(&peer->dispatchedCommands);
}

// How far the command is ahead of the last reliable one that was taken in order.
static int32_t lead_of(const ENetChannel *channel, uint16_t sequence)
{
    return (int16_t)(ENET_NET_TO_HOST_16(sequence) - channel->incomingReliableSequenceNumber);
}

// Whatever fills a gap gets in, so one loss never leads to another.
static bool has_room_for_reliable(const ENetChannel *channel, uint16_t sequence)
{
    return channel && lead_of(channel, sequence) <= MAX_WAITING_PACKETS;
}

static bool has_room_for_unreliable(ENetChannel *channel, uint16_t sequence)
{
    return channel && (lead_of(channel, sequence) <= 0 ||
                       enet_list_size(&channel->incomingUnreliableCommands) < MAX_WAITING_PACKETS);
}

// `data_size` gets the length of what follows the command.
static bool is_harmless(const ENetPeer *peer, const ENetProtocol *command, size_t *data_size)
{
    uint8_t number = command->header.channelID;
    ENetChannel *channel = peer && number < peer->channelCount ? &peer->channels[number] : NULL;
    switch (command->header.command & ENET_PROTOCOL_COMMAND_MASK) {
    case ENET_PROTOCOL_COMMAND_SEND_RELIABLE:
        *data_size = ENET_NET_TO_HOST_16(command->sendReliable.dataLength);
        return has_room_for_reliable(channel, command->header.reliableSequenceNumber);
    case ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE:
        *data_size = ENET_NET_TO_HOST_16(command->sendUnreliable.dataLength);
        return has_room_for_unreliable(channel, command->header.reliableSequenceNumber);
    case ENET_PROTOCOL_COMMAND_SEND_FRAGMENT:
        *data_size = ENET_NET_TO_HOST_16(command->sendFragment.dataLength);
        return ENET_NET_TO_HOST_32(command->sendFragment.fragmentCount) <= MAX_FRAGMENTS &&
               has_room_for_reliable(channel, command->sendFragment.startSequenceNumber);
    case ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED:
    case ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE_FRAGMENT:
        return false; // the protocol uses neither
    default:
        return true;
    }
}

size_t screen_harmless_length(const ENetHost *host)
{
    const ENetPeer *peer = screen_peer(host) < host->peerCount ? &host->peers[screen_peer(host)] : NULL;
    size_t length = header_size(host);
    for (int count = 0; count < ENET_PROTOCOL_MAXIMUM_PACKET_COMMANDS && length < host->receivedDataLength; count++) {
        size_t left = host->receivedDataLength - length;
        uint8_t kind = host->receivedData[length] & ENET_PROTOCOL_COMMAND_MASK;
        size_t size = kind < ENET_PROTOCOL_COMMAND_COUNT ? enet_protocol_command_size(kind) : 0;
        if (size == 0 || size > left) {
            break;
        }
        ENetProtocol command = {0};
        memcpy(&command, host->receivedData + length, size);
        size_t data_size = 0;
        if (!is_harmless(peer, &command, &data_size) || data_size > left - size) {
            break;
        }
        length += size + data_size;
    }
    return length;
}
