// What both ends agree on about carrying messages over ENet.
#pragma once

#include <stdint.h>

enum {
    // ENet's MTU leaves out 28 bytes of IP and UDP. It spends up to 28 more on its own headers, and makes an
    // unreliable packet that does not fit into a reliable one.
    CARRIAGE_MTU = 1200 - 28 - 1,
    CARRIAGE_OVERHEAD = 28,
    // Long enough for a level load or a breakpoint in the game.
    CARRIAGE_TIMEOUT_MS = 25000,
    // Reliable data that may wait for a lost packet. ENet's window is 64 KiB.
    CARRIAGE_MAX_WAITING_BYTES = 256 * 1024,
    CARRIAGE_MAX_ROUND_TRIP_MS = 1000,
    CARRIAGE_MAX_VARIANCE_MS = 100,
};

// ENet takes a stall of either end for a round trip, and would then wait three times as long to repeat a lost packet.
static inline void carriage_limit_round_trip(uint32_t *round_trip_ms, uint32_t *variance_ms)
{
    *round_trip_ms = *round_trip_ms < CARRIAGE_MAX_ROUND_TRIP_MS ? *round_trip_ms : CARRIAGE_MAX_ROUND_TRIP_MS;
    *variance_ms = *variance_ms < CARRIAGE_MAX_VARIANCE_MS ? *variance_ms : CARRIAGE_MAX_VARIANCE_MS;
}
