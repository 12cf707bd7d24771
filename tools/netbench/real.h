// Earshot's side: the server's transport and a match, with real SDK clients who roam and shoot, over loopback.
#pragma once

#include "netbench/traffic.h"
#include "sim/sim.h"

typedef struct Real Real;

// With every client joined. The simulation outlives it.
Real *real_create(Sim *sim, uint32_t client_count, CpuClock *clock_s, Error *error);
void real_destroy(Real *real);
// The traffic lasts until the next tick. Null once a client has lost its connection.
const TickTraffic *real_tick(Real *real, NetCost *cost, Error *error);
