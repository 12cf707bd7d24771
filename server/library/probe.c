// Asks a level how a sound arrives, and puts the answer as the mix would.
#include "library/level_state.h"

#include "match/hint_codec.h"
#include "match/wire.h"
#include "proto/sized.h"
#include "sim/mix/acoustics.h"
#include "sim/spatialise.h"

#include <string.h>

struct EarshotProbe {
    EarshotLevel *level;
    Obstacles *obstacles;
    Propagator *propagator;
};

EarshotStatus earshot_probe_create(EarshotLevel *level, EarshotProbe **probe)
{
    if (probe) {
        *probe = NULL;
    }
    if (!level || !probe) {
        return EARSHOT_INVALID_ARGUMENT;
    }
    if (level->state != EARSHOT_LEVEL_READY) {
        return EARSHOT_WRONG_STATE;
    }
    USE_MEMORY(&level->memory);
    EarshotProbe *made = NEW(EarshotProbe);
    made->level = level_hold(level);
    made->obstacles = obstacles_create(&level->world->level);
    made->propagator = propagator_create(&level->world->level, made->obstacles);
    *probe = made;
    return EARSHOT_OK;
}

static void release(EarshotProbe *probe)
{
    USE_MEMORY(&probe->level->memory);
    propagator_destroy(probe->propagator);
    obstacles_destroy(probe->obstacles);
    free(probe);
}

void earshot_probe_destroy(EarshotProbe *probe)
{
    if (probe) {
        EarshotLevel *level = probe->level;
        release(probe);
        earshot_level_destroy(level);
    }
}

static void set_door(EarshotProbe *probe, uint32_t door, float open)
{
    if (obstacles_door_open(probe->obstacles, door) != open) {
        USE_MEMORY(&probe->level->memory);
        obstacles_set_door(probe->obstacles, door, open);
    }
}

EarshotStatus earshot_probe_set_door(EarshotProbe *probe, const char *door, float open)
{
    if (!probe || !door || !(open >= 0 && open <= 1)) {
        return EARSHOT_INVALID_ARGUMENT;
    }
    const LevelDef *def = obstacles_level(probe->obstacles)->def;
    for (uint32_t i = 0; i < def->doors.count; i++) {
        if (strcmp(def->doors.items[i].name, door) == 0) {
            set_door(probe, i, open);
            return EARSHOT_OK;
        }
    }
    return EARSHOT_UNKNOWN_NAME;
}

EarshotStatus earshot_probe_follow(EarshotProbe *probe, const EarshotClient *client)
{
    if (!probe || !client) {
        return EARSHOT_INVALID_ARGUMENT;
    }
    const LevelDef *def = obstacles_level(probe->obstacles)->def;
    for (uint32_t i = 0; i < def->doors.count; i++) {
        EarshotName name = name_to_wire((int32_t)i);
        const char *text = earshot_name_text(client, EARSHOT_DOORS, name);
        EarshotDoor door = {.size = sizeof door};
        if (text && strcmp(text, def->doors.items[i].name) == 0 &&
            earshot_get_door(client, name, &door) == EARSHOT_OK) {
            set_door(probe, i, door.destroyed ? 1 : clamp_f(door.open, 0, 1));
        }
    }
    return EARSHOT_OK;
}

static void add_echoes(const EarshotProbe *probe, const EarshotProbeQuery *query, HintAcoustics *acoustics)
{
    const Level *level = obstacles_level(probe->obstacles);
    Vec3 facing = from_wire(query->facing);
    Reflections round_listener = {0}, round_source = {0};
    if (vec3_length(facing) > 0) {
        round_listener = reflections_measure(level, probe->obstacles, from_wire(query->ear), facing);
        round_source = reflections_measure(level, probe->obstacles, from_wire(query->source), facing);
    }
    spatialise_echoes(acoustics, &round_listener, &round_source, &probe->level->world->def->mix.mix);
}

EarshotStatus earshot_probe_ask(EarshotProbe *probe, const EarshotProbeQuery *query, EarshotHint *hint)
{
    EarshotProbeQuery asked;
    if (!probe || !sized_take(&asked, sizeof asked, query) || !sized_is_valid(hint) || !(asked.range_m >= 0) ||
        !vec3_in_world(from_wire(asked.source)) || !vec3_in_world(from_wire(asked.ear)) ||
        !vec3_in_world(from_wire(asked.facing))) {
        return EARSHOT_INVALID_ARGUMENT;
    }
    USE_MEMORY(&probe->level->memory);
    float range_m = asked.range_m > 0 ? min_f(asked.range_m, PROPAGATION_MAX_RANGE_M) : PROPAGATION_MAX_RANGE_M;
    propagator_set_source(probe->propagator, from_wire(asked.source), range_m);
    Propagation propagation;
    if (!propagator_reach(probe->propagator, from_wire(asked.ear), &propagation)) {
        return EARSHOT_NOT_FOUND;
    }
    Hint heard = {.bucket = BUCKET_NONE};
    acoustics_set_route(&heard.acoustics, &propagation);
    add_echoes(probe, &asked, &heard.acoustics);
    EarshotHint told = hint_codec_hint(&heard);
    told.direct_loss_db = heard.acoustics.direct_loss_db;
    told.reflected_loss_db = heard.acoustics.reflected_loss_db;
    sized_give(hint, &told, sizeof told);
    return EARSHOT_OK;
}
