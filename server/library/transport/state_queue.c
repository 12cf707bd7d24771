#include "transport/state_queue.h"

#include "base/scalar.h"
#include "transport/listener.h"

#include <string.h>

enum {
    EXPECTED_AT_ONCE = 16
};

void state_queue_add(StateQueue *queue, uint32_t connection, Reader message)
{
    ARRAY_RESERVE(&queue->bytes, queue->bytes.count + message.size + 1);
    memcpy(queue->bytes.items + queue->bytes.count, message.bytes, message.size);
    queue->bytes.count += (uint32_t)message.size;
    ARRAY_PUSH(&queue->ends, queue->bytes.count);
    ARRAY_PUSH(&queue->connections, connection);
}

void state_queue_deliver(StateQueue *queue, const Transport *transport)
{
    const TransportHandler *handler = &transport->handler;
    const uint32_t *connections = queue->connections.items;
    for (uint32_t i = 0, start = 0; i < queue->ends.count; start = queue->ends.items[i++]) {
        if (handler->expected && i % EXPECTED_AT_ONCE == 0) {
            handler->expected(handler->user, &connections[i], min_u32(queue->ends.count - i, EXPECTED_AT_ONCE));
        }
        if (transport->numbered[connections[i]].is_taken) { // an earlier message may have closed it
            handler->received(handler->user, connections[i], CHANNEL_STATE,
                              reader_of(queue->bytes.items + start, queue->ends.items[i] - start));
        }
    }
    queue->bytes.count = queue->ends.count = queue->connections.count = 0;
}

void state_queue_free(StateQueue *queue)
{
    ARRAY_FREE(&queue->bytes);
    ARRAY_FREE(&queue->ends);
    ARRAY_FREE(&queue->connections);
}
