#include "proto/packets.h"

#include <string.h>

enum {
    MAX_HEADER_SIZE = 1 + 5, // kind, attempt
    // Both lie above the backlog for which either end would hold back or drop the other.
    MAX_QUEUED_BYTES = 32 << 20,
    MAX_QUEUED_UNRELIABLE_BYTES = 512 << 10,
    LEAST_CAPACITY = 16 << 10,
};

_Static_assert(MESSAGE_MAX_SIZE + MAX_HEADER_SIZE <= EARSHOT_MAX_PACKET_SIZE, "every message fits a packet");

void packet_write(EarshotPacket *packet, PacketContents contents)
{
    Writer writer = writer_into(packet->bytes, sizeof packet->bytes);
    bytes_write_varint(&writer, contents.kind);
    bytes_write_varint(&writer, contents.attempt);
    if (contents.body.size) {
        bytes_write(&writer, contents.body.bytes, contents.body.size);
    }
    assert(!writer.failed);
    packet->peer = 0;
    packet->reliable = contents.kind != CARRIED_STATE;
    packet->length = (uint32_t)writer.size;
}

void packet_write_close(EarshotPacket *packet, uint32_t attempt, EarshotStatus reason)
{
    uint8_t bytes[8];
    Writer body = writer_into(bytes, sizeof bytes);
    bytes_write_varint(&body, reason);
    packet_write(packet, (PacketContents){CARRIED_CLOSE, attempt, reader_of(bytes, body.size)});
}

bool packet_read(const EarshotPacket *packet, PacketContents *contents)
{
    Reader reader = reader_of(packet->bytes, packet->length <= sizeof packet->bytes ? packet->length : 0);
    uint32_t kind = bytes_read_varint32(&reader);
    uint32_t attempt = bytes_read_varint32(&reader);
    if (reader.failed || kind >= CARRIED_KINDS || reader.size > MESSAGE_MAX_SIZE) {
        return false;
    }
    *contents = (PacketContents){(CarriedKind)kind, attempt, reader};
    return true;
}

EarshotStatus packet_close_reason(PacketContents contents)
{
    EarshotStatus reason = bytes_read_varint32(&contents.body);
    return reason == EARSHOT_OK ? EARSHOT_CONNECTION_LOST : reason;
}

bool packet_from_bytes(EarshotPacket *packet, const uint8_t *bytes, uint32_t length)
{
    if (!bytes || length == 0 || length > sizeof packet->bytes) {
        return false;
    }
    packet->reliable = bytes[0] != CARRIED_STATE;
    packet->length = length;
    memcpy(packet->bytes, bytes, length);
    return true;
}

static bool make_room(PacketQueue *queue, size_t size)
{
    if (queue->end + size <= queue->capacity) {
        return true;
    }
    size_t used = packet_queue_size(queue);
    if (queue->start > 0) {
        memmove(queue->bytes, queue->bytes + queue->start, used);
        queue->start = 0;
        queue->end = used;
    }
    size_t capacity = 2 * (used + size) > LEAST_CAPACITY ? 2 * (used + size) : LEAST_CAPACITY;
    if (capacity > queue->capacity) {
        uint8_t *bytes = allocator_resize(queue->allocator, queue->bytes, capacity);
        if (!bytes) {
            return false;
        }
        queue->bytes = bytes;
        queue->capacity = capacity;
    }
    return true;
}

// Each is stored as its length and its bytes.
bool packet_queue_push(PacketQueue *queue, const EarshotPacket *packet)
{
    size_t size = sizeof packet->length + packet->length;
    size_t limit = packet->reliable ? MAX_QUEUED_BYTES : MAX_QUEUED_UNRELIABLE_BYTES;
    if (packet_queue_size(queue) + size > limit || !make_room(queue, size)) {
        return false;
    }
    memcpy(queue->bytes + queue->end, &packet->length, sizeof packet->length);
    memcpy(queue->bytes + queue->end + sizeof packet->length, packet->bytes, packet->length);
    queue->end += size;
    return true;
}

bool packet_queue_pop(PacketQueue *queue, EarshotPacket *packet)
{
    if (queue->start == queue->end) {
        queue->start = queue->end = 0;
        return false;
    }
    uint32_t length;
    memcpy(&length, queue->bytes + queue->start, sizeof length);
    packet_from_bytes(packet, queue->bytes + queue->start + sizeof length, length);
    queue->start += sizeof length + length;
    return true;
}

void packet_queue_free(PacketQueue *queue)
{
    allocator_resize(queue->allocator, queue->bytes, 0);
    *queue = (PacketQueue){.allocator = queue->allocator};
}
