// Nearly every datagram holds one message of the state channel and nothing else. ENet has nothing to do for such a
// one, since envelopes are numbered, but would make three allocations. So these wait here instead, until the pass over
// the socket ends.
#pragma once

#include "base/memory.h"
#include "transport/transport.h"

typedef struct StateQueue {
    ARRAY(uint8_t) bytes;
    IdArray ends;        // of each message
    IdArray connections; // likewise
} StateQueue;

void state_queue_add(StateQueue *queue, uint32_t connection, Reader message);
// Leaves it empty.
void state_queue_deliver(StateQueue *queue, const Transport *transport);
void state_queue_free(StateQueue *queue);
