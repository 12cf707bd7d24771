// How often a player in a crowd is told where each of the others is. Asking for more than its budget carries would
// cost the server time and gain nothing, so the farther ones slow down until the whole fits.
#pragma once

#include "match/connection.h"

// How often something is brought up to date. From 10 Hz down, each rate uses every other tick of the one before.
typedef enum UpdateRate {
    UPDATE_EVERY_TICK,
    UPDATE_10_HZ,
    UPDATE_5_HZ,
    UPDATE_2_5_HZ,
    UPDATE_BACKGROUND,
    UPDATE_RATES
} UpdateRate;

typedef enum Ring {
    RING_NEAR,
    RING_MIDDLE,
    RING_FAR,
    RING_UNSEEN,
    RING_COUNT
} Ring;

#define NEAR_M 8.0F
#define FAR_M 25.0F

static inline Ring ring_at(float distance_m)
{
    return (distance_m >= NEAR_M) + (distance_m >= FAR_M);
}

// Returns a UpdateRate for each Ring, given how many are in each.
const uint8_t *update_rates_choose(const Match *match, Connection *connection, const uint32_t counts[RING_COUNT]);
// Call after each snapshot.
void update_rates_learn(const Match *match, Connection *connection, bool all_was_sent);
