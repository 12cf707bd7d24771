#include "sim/mix/acoustics.h"

// The losses at which obstruction and occlusion reach 1: a tall barrier, and a masonry wall.
#define FULL_OBSTRUCTION_DB 25.0F
#define FULL_OCCLUSION_DB 45.0F
// Losses are capped in every band, which would leave the thickest wall no duller than a thin one.
#define LEAST_TILT_PER_DB 0.3F
#define ECHO_HALVES_AT_M 10.0F

// How many times the cutoff a frequency is that loses `tilt_db`. Air loses with the square of the frequency, and a
// filter of 12 dB an octave is within a tenth of that from 3 dB to 20.
static float beyond_cutoff(float tilt_db)
{
    return sqrtf(max_f(tilt_db, 1e-6F) / 3);
}

void acoustics_set_route(HintAcoustics *acoustics, const Propagation *propagation)
{
    const Losses *loss = &propagation->loss_db;
    float blocked_db = max_f(loss->diffraction[BAND_MID] + loss->transmission[BAND_MID], 0);
    float treble_db = max_f(loss->total[BAND_HIGH] - loss->total[BAND_MID], LEAST_TILT_PER_DB * blocked_db);
    float bass_db = loss->total[BAND_LOW] - loss->total[BAND_MID];

    acoustics->apparent_at = propagation->apparent_at;
    acoustics->loss_db = max_f(loss->total[BAND_MID], 0);
    acoustics->loss_without_distance_db = blocked_db;
    acoustics->obstruction = clamp_f(loss->diffraction[BAND_MID] / FULL_OBSTRUCTION_DB, 0, 1);
    acoustics->occlusion = clamp_f(loss->transmission[BAND_MID] / FULL_OCCLUSION_DB, 0, 1);
    acoustics->low_pass_hz =
        clamp_f(band_hz(BAND_HIGH) / beyond_cutoff(treble_db), band_hz(BAND_MID), OPEN_LOW_PASS_HZ);
    acoustics->high_pass_hz =
        clamp_f(band_hz(BAND_LOW) * beyond_cutoff(bass_db), OPEN_HIGH_PASS_HZ, band_hz(BAND_MID) / 2);
}

void acoustics_set_echoes(HintAcoustics *acoustics, const Reflections *round_listener, const Reflections *round_emitter,
                          const MixSettings *settings)
{
    bool outdoors = round_emitter && round_emitter->outdoors;
    acoustics->enclosure = round_listener->enclosure;
    for (int tap = 0; tap < QUADRANT_COUNT; tap++) {
        const Reflections *walls = outdoors && round_emitter->delay_ms[tap] > 0 ? round_emitter : round_listener;
        float gain_db = settings->echo_gain_db - db_from_power(1 + walls->wall_m[tap] / ECHO_HALVES_AT_M);
        acoustics->tap_delay_ms[tap] = walls->delay_ms[tap];
        acoustics->tap_gain_db[tap] = walls->delay_ms[tap] > 0 ? max_f(gain_db, SILENT_DB) : SILENT_DB;
    }
}
