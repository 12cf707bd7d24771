// Packets on their way between a server and one client, in both directions. Each end may be on a thread of its own,
// and either may go first.
#pragma once

#include "base/memory.h"
#include "proto/packets.h"

typedef struct PacketPipe PacketPipe;

typedef enum PipeDirection {
    TO_SERVER,
    TO_CLIENT,
} PipeDirection;

// With one holder.
PacketPipe *packet_pipe_create(MemoryHook memory);
PacketPipe *packet_pipe_hold(PacketPipe *pipe);
void packet_pipe_release(PacketPipe *pipe);
// Whether the caller is its only holder.
bool packet_pipe_is_deserted(const PacketPipe *pipe);

// As those of a PacketQueue.
bool packet_pipe_push(PacketPipe *pipe, PipeDirection direction, const EarshotPacket *packet);
bool packet_pipe_pop(PacketPipe *pipe, PipeDirection direction, EarshotPacket *packet);
size_t packet_pipe_size(PacketPipe *pipe, PipeDirection direction);
