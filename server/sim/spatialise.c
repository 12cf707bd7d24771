#include "sim/spatialise.h"

#include "sim/mix/acoustics.h"
#include "sim/state.h"

#define ECHO_HALVES_AT_M 10.0F

void spatialise_echoes(HintAcoustics *acoustics, const Reflections *round_listener, const Reflections *round_emitter,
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

bool spatialise_echo_is_noticed(const PlayEvent *play)
{
    Bucket bucket = play->hint.bucket;
    return category_is_fighting(play->category) ? bucket != EARSHOT_BUCKET_CULL : bucket == EARSHOT_BUCKET_HIGH;
}

static float fade_db(const Sim *sim, const PlayEvent *play, Vec3 ear)
{
    float span_db = sim->world->mix.mix.fade_in_db;
    if (span_db == 0 || play_is_own_sound(play)) {
        return 0;
    }
    float distance_m = vec3_distance(play->hint.acoustics.apparent_at, ear);
    float half_range_m = max_f(sim->world->sounds.items[play->kind].range_m / 2, 1);
    return max_f(play->level_fade_db, span_db * clamp_f(distance_m / half_range_m - 1, 0, 1));
}

void spatialise_sound(const Sim *sim, PlayEvent *play, Vec3 source, const Reflections *round_listener)
{
    const Actor *player = actor_get(sim, play->listener);
    // An emitter's own walls cost five rays, so they are measured only where the echo will be noticed.
    bool is_noticed = !play_is_own_sound(play) && spatialise_echo_is_noticed(play);
    Reflections round_emitter;
    if (is_noticed) {
        round_emitter = reflections_measure(sim->level, sim->obstacles, source, player->facing);
    }
    spatialise_echoes(&play->hint.acoustics, round_listener, is_noticed ? &round_emitter : NULL, &sim->world->mix.mix);
    play->fade_db = fade_db(sim, play, actor_eye(player));
}

bool spatialise_query(Propagator *propagator, const Obstacles *obstacles, const MixSettings *settings,
                      const SoundQuery *query, HintAcoustics *acoustics)
{
    Propagation propagation;
    propagator_set_source(propagator, query->source, query->range_m);
    if (!propagator_reach(propagator, query->ear, &propagation)) {
        return false;
    }
    acoustics_set_route(acoustics, &propagation);
    Reflections round_listener = {0}, round_source = {0};
    if (vec3_length(query->facing) > 0) {
        round_listener = reflections_measure(obstacles_level(obstacles), obstacles, query->ear, query->facing);
        round_source = reflections_measure(obstacles_level(obstacles), obstacles, query->source, query->facing);
    }
    spatialise_echoes(acoustics, &round_listener, &round_source, settings);
    return true;
}

bool spatialise_query_in(Sim *sim, const SoundQuery *query, HintAcoustics *acoustics)
{
    return spatialise_query(sim->scratch[0].propagator, sim->obstacles, &sim->world->mix.mix, query, acoustics);
}
