// What both ends agree on about packets that a game carries, and a queue for them. The game's transport has no
// connections of ours, so the packets open and close them too.
#pragma once

#include "proto/envelope.h"
#include "proto/rows.h"

#include <earshot/packet.h>
#include <earshot/status.h>

// The first byte. The first two are the channels.
typedef enum CarriedKind {
    CARRIED_CONTROL = CHANNEL_CONTROL,
    CARRIED_STATE = CHANNEL_STATE,
    CARRIED_OPEN,  // from the client; the server answers with the same
    CARRIED_CLOSE, // from either; its body is an EarshotStatus as a varint
    CARRIED_KINDS
} CarriedKind;

typedef struct PacketContents {
    CarriedKind kind;
    uint32_t attempt; // the client's number for the connection, so that the stragglers of an earlier one do no harm
    Reader body;
} PacketContents;

void packet_write(EarshotPacket *packet, PacketContents contents);
void packet_write_close(EarshotPacket *packet, uint32_t attempt, EarshotStatus reason);
// The body lies in the packet. False for what is no packet of ours.
bool packet_read(const EarshotPacket *packet, PacketContents *contents);
EarshotStatus packet_close_reason(PacketContents contents);
// From bytes that a game has received. False where there are none, or too many.
bool packet_from_bytes(EarshotPacket *packet, const uint8_t *bytes, uint32_t length);

// First in, first out. It allocates only to grow. All zeroes but for the allocator is empty.
typedef struct PacketQueue {
    Allocator allocator;
    uint8_t *bytes;
    size_t start, end, capacity;
} PacketQueue;

// False where there is no room. A packet that may be lost is refused much sooner than a reliable one.
bool packet_queue_push(PacketQueue *queue, const EarshotPacket *packet);
// Leaves the packet's `peer` alone.
bool packet_queue_pop(PacketQueue *queue, EarshotPacket *packet);
void packet_queue_free(PacketQueue *queue);

static inline size_t packet_queue_size(const PacketQueue *queue)
{
    return queue->end - queue->start;
}
