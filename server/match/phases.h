// The phases of a server's tick: the simulation's, which are numbered from 0, and those on either side of it.
#pragma once

#include "sim/sim.h"

enum {
    TICK_INGEST = SIM_PHASE_COUNT,
    TICK_PUBLISH,
    TICK_SEND, // to the sockets
    TICK_PHASE_COUNT,
};

static inline const char *tick_phase_name(uint32_t phase)
{
    static const char *const NAMES[] = {"ingest", "publish", "send"};
    return phase < SIM_PHASE_COUNT ? sim_phase_name(phase) : NAMES[phase - SIM_PHASE_COUNT];
}
