#include "library/packet_pipe.h"

#include "library/call.h"

#include <stdatomic.h>
#include <uv.h>

struct PacketPipe {
    MemoryHook memory;
    atomic_uint holders;
    uv_mutex_t lock;
    PacketQueue queues[2]; // by PipeDirection
};

PacketPipe *packet_pipe_create(MemoryHook memory)
{
    USE_MEMORY(&memory);
    PacketPipe *pipe = NEW(PacketPipe);
    PacketQueue empty = {.allocator = {memory.resize, memory.user}};
    *pipe = (PacketPipe){.memory = memory, .holders = 1, .queues = {empty, empty}};
    uv_mutex_init(&pipe->lock);
    return pipe;
}

PacketPipe *packet_pipe_hold(PacketPipe *pipe)
{
    atomic_fetch_add(&pipe->holders, 1);
    return pipe;
}

void packet_pipe_release(PacketPipe *pipe)
{
    if (atomic_fetch_sub(&pipe->holders, 1) == 1) {
        MemoryHook memory = pipe->memory;
        USE_MEMORY(&memory);
        packet_queue_free(&pipe->queues[TO_SERVER]);
        packet_queue_free(&pipe->queues[TO_CLIENT]);
        uv_mutex_destroy(&pipe->lock);
        free(pipe);
    }
}

bool packet_pipe_is_deserted(const PacketPipe *pipe)
{
    return atomic_load(&pipe->holders) == 1;
}

bool packet_pipe_push(PacketPipe *pipe, PipeDirection direction, const EarshotPacket *packet)
{
    uv_mutex_lock(&pipe->lock);
    bool has_room = packet_queue_push(&pipe->queues[direction], packet);
    uv_mutex_unlock(&pipe->lock);
    return has_room;
}

bool packet_pipe_pop(PacketPipe *pipe, PipeDirection direction, EarshotPacket *packet)
{
    uv_mutex_lock(&pipe->lock);
    bool has_one = packet_queue_pop(&pipe->queues[direction], packet);
    uv_mutex_unlock(&pipe->lock);
    return has_one;
}

size_t packet_pipe_size(PacketPipe *pipe, PipeDirection direction)
{
    uv_mutex_lock(&pipe->lock);
    size_t size = packet_queue_size(&pipe->queues[direction]);
    uv_mutex_unlock(&pipe->lock);
    return size;
}
