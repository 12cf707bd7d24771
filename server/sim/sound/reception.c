#include "sim/sound/reception.h"

#include "sim/sound/path_ends.h"

// A route from under a floor can be shorter than the line from the blow by about this.
#define THICKEST_FLOOR_M 1.0F
// Reflections this far under the faintest level that anybody hears are too small a part of any level to matter.
#define UNHEARD_MARGIN_DB 10.0F

// One sound on its way.
typedef struct Emission {
    const Sim *sim;
    const Sound *sound;
    float range_m, most_loss_db;
    SimScratch *scratch;
} Emission;

float sound_level_after(const SoundKind *kind, float level_db, const Propagation *propagation)
{
    float loudest_db = -INFINITY;
    for (int band = 0; band < BAND_COUNT; band++) {
        loudest_db = max_f(loudest_db, kind->spectrum_db[band] - propagation->loss_db.total[band]);
    }
    return level_db + loudest_db;
}

// Gives up early on what the listener could not hear, unless that is to be explained.
static bool reach(const Emission *emission, const Actor *listener, Propagation *propagation)
{
    const Sim *sim = emission->sim;
    const Sound *sound = emission->sound;
    Propagator *propagator = emission->scratch->propagator;
    PathEnd ear = path_end_of_ear(sim, listener);
    if (actor_is_explained(sim, listener)) {
        return propagator_reach_within(propagator, ear, NULL, propagation);
    }
    float shortest_m = vec3_distance(sound->at, ear.at) - vec3_length(sound->far_side) - THICKEST_FLOOR_M;
    float spare_db = sound->level_db - audience_threshold_db(sim, sound, listener, shortest_m);
    float most_loss_db[BAND_COUNT];
    for (int band = 0; band < BAND_COUNT; band++) {
        most_loss_db[band] = spare_db + sound_kind(sim, sound)->spectrum_db[band];
    }
    return propagator_reach_within(propagator, ear, most_loss_db, propagation);
}

// Keeps, for each of the receptions of ears below this height, the louder of what it holds and what comes from the
// propagator's source.
static void propagate(const Emission *emission, float below_y_m, Reception *receptions, uint32_t count)
{
    const Sound *sound = emission->sound;
    propagator_limit_loss(emission->scratch->propagator, emission->most_loss_db);
    for (Reception *reception = receptions; reception < receptions + count; reception++) {
        const Actor *listener = actor_get(emission->sim, reception->listener);
        if (below_y_m < INFINITY && actor_eye(listener).y >= below_y_m) {
            continue;
        }
        emission->scratch->counts.paths++;
        Propagation propagation;
        if (reach(emission, listener, &propagation)) {
            float level_db = sound_level_after(sound_kind(emission->sim, sound), sound->level_db, &propagation);
            if (level_db > reception->level_db) {
                reception->level_db = level_db;
                reception->propagation = propagation;
            }
        }
    }
}

static bool any_ear_below(const Sim *sim, const Reception *receptions, uint32_t count)
{
    bool found = false;
    for (const Reception *reception = receptions; reception < receptions + count; reception++) {
        found |= actor_eye(actor_get(sim, reception->listener)).y < reception->sound->at.y;
    }
    return found;
}

static float surface_gain_db(const Sim *sim, const Sound *sound)
{
    bool is_step = sound->kind == SOUND_FOOTSTEP && sound->surface != NO_NAME;
    return is_step ? sim->world->level.materials.items[sound->surface].footstep_db : 0;
}

// From each place where the sound enters the air.
static void propagate_from_origins(const Emission *emission, Reception *receptions, uint32_t count)
{
    const Sim *sim = emission->sim;
    const Sound *sound = emission->sound;
    Propagator *propagator = emission->scratch->propagator;
    propagator_set_source_end(propagator, path_end_of_sound(sim, sound), emission->range_m);
    propagate(emission, INFINITY, receptions, count);
    if (sound_kind(sim, sound)->strikes_floor && any_ear_below(sim, receptions, count) &&
        propagator_strike_floor(propagator, surface_gain_db(sim, sound))) {
        propagate(emission, sound->at.y, receptions, count);
    }
    if (vec3_length_squared(sound->far_side) > 0) {
        propagator_set_source(propagator, vec3_add(sound->at, sound->far_side), emission->range_m);
        propagate(emission, INFINITY, receptions, count);
    }
}

uint32_t receptions_find(const Sim *sim, const Listeners *audience, float range_m, Reception *receptions,
                         uint32_t count, SimScratch *scratch)
{
    const Sound *sound = receptions->sound;
    float loudest_db = sound->level_db + max_f(sound->detection_gain_db, 0);
    Emission emission = {sim, sound, range_m, loudest_db - audience->faintest_db + UNHEARD_MARGIN_DB, scratch};
    propagate_from_origins(&emission, receptions, count);

    uint32_t kept = 0;
    for (Reception *reception = receptions; reception < receptions + count; reception++) {
        const Actor *listener = actor_get(sim, reception->listener);
        reception->listener_kind = (uint8_t)listener->kind;
        reception->arrives =
            !reception->is_shed && reception->level_db > -INFINITY && audience_reception_arrives(sim, reception);
        if (reception->arrives || (reception->level_db > -INFINITY && actor_is_explained(sim, listener))) {
            receptions[kept++] = *reception;
        }
    }
    return kept;
}
