// What the mix helpers share. Their arguments come from a game, so each is brought into range before it is used.
#pragma once

#include "proto/sized.h"

#include <earshot/mix.h>

#include <math.h>

_Static_assert(sizeof(EarshotSmoother) == 128, "a smoother has no size field, so it can only use up its reserve");

static inline float within(float value, float low, float high, float if_nan)
{
    if (isnan(value)) {
        return if_nan;
    }
    return value < low ? low : (value > high ? high : value);
}

static inline float as_share(float value)
{
    return within(value, 0, 1, 0);
}

static inline float as_gain_db(float value)
{
    return within(value, EARSHOT_SILENT_DB, 48, 0);
}

static inline float as_loss_db(float value)
{
    return within(value, -48, 200, 0);
}

static inline float as_low_pass_hz(float value)
{
    return within(value, EARSHOT_OPEN_HIGH_PASS_HZ, EARSHOT_OPEN_LOW_PASS_HZ, EARSHOT_OPEN_LOW_PASS_HZ);
}

static inline float as_high_pass_hz(float value)
{
    return within(value, EARSHOT_OPEN_HIGH_PASS_HZ, EARSHOT_OPEN_LOW_PASS_HZ, EARSHOT_OPEN_HIGH_PASS_HZ);
}

static inline float blend(float from, float to, float share)
{
    return from + (to - from) * share;
}

static inline EarshotAcoustics as_acoustics(const EarshotAcoustics *given)
{
    const float far_m = 1e6F;
    EarshotAcoustics sound = {
        .apparent_at = {within(given->apparent_at.x, -far_m, far_m, 0), within(given->apparent_at.y, -far_m, far_m, 0),
                        within(given->apparent_at.z, -far_m, far_m, 0)},
        .loss_db = as_loss_db(given->loss_db),
        .loss_without_distance_db = as_loss_db(given->loss_without_distance_db),
        .obstruction = as_share(given->obstruction),
        .occlusion = as_share(given->occlusion),
        .low_pass_hz = as_low_pass_hz(given->low_pass_hz),
        .high_pass_hz = as_high_pass_hz(given->high_pass_hz),
        .enclosure = as_share(given->enclosure),
    };
    for (int tap = 0; tap < EARSHOT_TAPS; tap++) {
        float gain_db = within(given->tap_gain_db[tap], EARSHOT_SILENT_DB, 0, EARSHOT_SILENT_DB);
        sound.tap_delay_ms[tap] = within(given->tap_delay_ms[tap], 0, 10000, 0);
        sound.tap_gain_db[tap] = sound.tap_delay_ms[tap] > 0 ? gain_db : EARSHOT_SILENT_DB;
    }
    return sound;
}

static inline EarshotStatus give_result(void *theirs, const void *ours, size_t our_size)
{
    return sized_give(theirs, ours, our_size) ? EARSHOT_OK : EARSHOT_INVALID_ARGUMENT;
}

// Open air: distance and nothing else.
static inline EarshotAcoustics neutral_acoustics(const EarshotAcoustics *last)
{
    EarshotAcoustics open = {
        .apparent_at = last->apparent_at,
        .loss_db = last->loss_db - last->loss_without_distance_db,
        .low_pass_hz = EARSHOT_OPEN_LOW_PASS_HZ,
    };
    return as_acoustics(&open);
}
