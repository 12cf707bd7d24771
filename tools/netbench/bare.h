// The yardstick: an ENet server that does nothing with its packets, and clients that only send and receive.
#pragma once

#include "base/error.h"
#include "netbench/traffic.h"

typedef struct Bare Bare;

// With every client connected, over loopback.
Bare *bare_create(uint32_t client_count, CpuClock *clock_s, Error *error);
void bare_destroy(Bare *bare);
void bare_tick(Bare *bare, const TickTraffic *traffic, NetCost *cost);

// ENet has one clock for the whole process, and pings by it. A benchmark that ran slower than real time would have more
// pings in each tick than any server, so both sides set this before each use of ENet.
void bare_set_enet_clock(double now_s);
double bare_enet_clock_s(void);
