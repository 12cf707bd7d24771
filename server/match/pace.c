#include "match/pace.h"

// Roughly.
#define BYTES_PER_POSE 11.0F
#define BYTES_PER_SOUND 50.0F
#define SHARE_BESIDE_HEADERS 0.85F
#define LEAST_SHARE_FOR_POSES 0.3F

static const uint8_t PACES[][RING_COUNT] = {
    {BEAT_EVERY_TICK, BEAT_10_HZ, BEAT_10_HZ, BEAT_BACKGROUND},
    {BEAT_EVERY_TICK, BEAT_10_HZ, BEAT_5_HZ, BEAT_BACKGROUND},
    {BEAT_EVERY_TICK, BEAT_10_HZ, BEAT_2_5_HZ, BEAT_BACKGROUND},
    {BEAT_10_HZ, BEAT_5_HZ, BEAT_2_5_HZ, BEAT_BACKGROUND},
    {BEAT_10_HZ, BEAT_2_5_HZ, BEAT_BACKGROUND, BEAT_BACKGROUND},
    {BEAT_5_HZ, BEAT_BACKGROUND, BEAT_BACKGROUND, BEAT_BACKGROUND},
    {BEAT_2_5_HZ, BEAT_BACKGROUND, BEAT_BACKGROUND, BEAT_BACKGROUND},
};

static float poses_per_s(const uint8_t *pace, const uint32_t *counts, float tick_hz)
{
    float sum = 0;
    for (Ring ring = 0; ring < RING_UNSEEN; ring++) {
        sum += (float)counts[ring] * (pace[ring] == BEAT_EVERY_TICK ? tick_hz : 10.0F / (float)(1 << (pace[ring] - 1)));
    }
    return sum;
}

static const uint8_t *fastest_within(float most_per_s, const uint32_t *counts, float tick_hz)
{
    size_t row = 0;
    while (row + 1 < COUNT_OF(PACES) && poses_per_s(PACES[row], counts, tick_hz) > most_per_s) {
        row++;
    }
    return PACES[row];
}

const uint8_t *pace_choose(const Match *match, Connection *connection, const uint32_t counts[RING_COUNT])
{
    float tick_hz = (float)sim_config(match->sim)->tick_hz;
    float budget = (float)match->options.bytes_per_s;
    float room_per_s = max_f(SHARE_BESIDE_HEADERS * budget - BYTES_PER_SOUND * connection->sounds_per_s,
                             LEAST_SHARE_FOR_POSES * budget) /
                       BYTES_PER_POSE;
    const uint8_t *pace = fastest_within(room_per_s, counts, tick_hz);
    float share = rations_under(sim_strain(match->sim))->share_of_updates;
    if (share < 1) {
        float wanted_per_s = poses_per_s(pace, counts, tick_hz);
        pace = fastest_within(share * room_per_s, counts, tick_hz);
        connection->poses_shed += (uint32_t)((wanted_per_s - poses_per_s(pace, counts, tick_hz)) / tick_hz + 0.5F);
    }
    return pace;
}
