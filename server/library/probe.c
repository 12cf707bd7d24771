// Asks a level or a match how a sound arrives, and puts the answer as the mix would.
#include "library/state.h"

#include "match/hint_codec.h"
#include "match/wire.h"
#include "proto/sized.h"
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

static bool take_query(SoundQuery *query, const EarshotProbeQuery *given, const EarshotHint *hint)
{
    EarshotProbeQuery asked;
    if (!sized_take(&asked, sizeof asked, given) || !sized_is_valid(hint) || !(asked.range_m >= 0)) {
        return false;
    }
    float range_m = asked.range_m > 0 ? min_f(asked.range_m, PROPAGATION_MAX_RANGE_M) : PROPAGATION_MAX_RANGE_M;
    *query = (SoundQuery){from_wire(asked.source), from_wire(asked.ear), from_wire(asked.facing), range_m};
    return vec3_in_world(query->source) && vec3_in_world(query->ear) && vec3_in_world(query->facing);
}

static EarshotStatus give_hint(EarshotHint *hint, const HintAcoustics *acoustics)
{
    EarshotHint told = hint_codec_hint(&(Hint){.bucket = EARSHOT_BUCKET_NONE, .acoustics = *acoustics});
    told.direct_loss_db = acoustics->direct_loss_db;
    told.reflected_loss_db = acoustics->reflected_loss_db;
    sized_give(hint, &told, sizeof told);
    return EARSHOT_OK;
}

EarshotStatus earshot_probe_ask(EarshotProbe *probe, const EarshotProbeQuery *query, EarshotHint *hint)
{
    SoundQuery asked;
    if (!probe || !take_query(&asked, query, hint)) {
        return EARSHOT_INVALID_ARGUMENT;
    }
    USE_MEMORY(&probe->level->memory);
    HintAcoustics acoustics = {0};
    const MixSettings *settings = &probe->level->world->def->mix.mix;
    bool is_in_range = spatialise_query(probe->propagator, probe->obstacles, settings, &asked, &acoustics);
    return is_in_range ? give_hint(hint, &acoustics) : EARSHOT_NOT_FOUND;
}

EarshotStatus earshot_server_ask(EarshotServer *server, const EarshotProbeQuery *query, EarshotHint *hint)
{
    SoundQuery asked;
    if (!server || !take_query(&asked, query, hint)) {
        return EARSHOT_INVALID_ARGUMENT;
    }
    USE_MEMORY(&server->level->memory);
    if (server_require_match(server, &(Error){0}) != EARSHOT_OK) {
        return EARSHOT_WRONG_STATE;
    }
    HintAcoustics acoustics = {0};
    return spatialise_query_in(server->loader.sim, &asked, &acoustics) ? give_hint(hint, &acoustics)
                                                                       : EARSHOT_NOT_FOUND;
}
