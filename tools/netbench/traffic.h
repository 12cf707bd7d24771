// The messages of one tick, which Earshot's side writes down and the bare side repeats.
#pragma once

#include "base/memory.h"
#include "proto/envelope.h"

enum {
    NET_TICK_HZ = 30,
    DRAINS_PER_TICK = 8, // as a crowded server makes them, 4 ms apart
    SPARE_PEERS = 64,    // as the server has
};

typedef struct QueuedMessage {
    uint32_t connection;
    Channel channel;
    uint32_t size;
} QueuedMessage;

typedef ARRAY(QueuedMessage) PostingArray;

typedef struct TickTraffic {
    double started_s; // on ENet's clock
    PostingArray inbound[DRAINS_PER_TICK];
    PostingArray outbound;
} TickTraffic;

// Of the server's end alone, so far.
typedef struct NetCost {
    double receive_s, seal_s, send_s; // of this thread's CPU, the kernel's share included
    uint64_t messages_in, messages_out;
    uint64_t datagrams_in, datagrams_out;
    uint64_t bytes_in, bytes_out; // of UDP payload
} NetCost;

typedef double CpuClock(void);

// Turns count from 0, and the one after the last drain sends the snapshots.
static inline double turn_time_s(const TickTraffic *traffic, uint32_t turn)
{
    return traffic->started_s + turn / (DRAINS_PER_TICK + 1.0) / NET_TICK_HZ;
}
