#include "sim/crowd.h"

#include <assert.h>

enum {
    GROUP_COUNT = 38
};

#define CELL_M 16.0F
#define LATELY_S 0.35 // more than passes between two carryings of a sound, at any tick rate
#define STIRRING_M_PER_S 0.3F

typedef struct Crowd {
    SpatialHash *hashes[GROUP_COUNT];
    float reach_m[GROUP_COUNT]; // from the feet to any body point
    Groups peopled;
    SpatialHash *everybody;
    IdArray by_place, players_by_place;
} Crowd;

static int lowest_group(Groups groups)
{
    assert(groups != 0);
    return __builtin_ctzll(groups);
}

bool crowd_prop_is_stirring(const Actor *prop)
{
    return prop->prop->distraction && vec3_length_squared(actor_own_velocity(prop)) >= square_f(STIRRING_M_PER_S);
}

static Groups group_of(const Actor *actor)
{
    if (actor->kind == EARSHOT_KIND_PROP) {
        Groups at_rest = actor->prop->evidence ? GROUP_EVIDENCE : GROUP_OTHER_PROPS;
        return crowd_prop_is_stirring(actor) ? GROUP_STIRRING_PROPS : at_rest;
    }
    if (actor->kind == EARSHOT_KIND_PLAYER) {
        return GROUP_PLAYERS;
    }
    if (actor->life != EARSHOT_LIFE_AWAKE) {
        return GROUP_EVIDENCE;
    }
    assert(actor->faction >= 0 && actor->faction < WORLD_MAX_FACTIONS);
    return actor->team != NO_TEAM ? GROUP_TEAMED_NPCS : (Groups)1 << actor->faction;
}

static bool has_fresh_ears(const Actor *actor, double now_s)
{
    return now_s - actor->strayed_s < LATELY_S || fabs(now_s - actor->impaired_until_s[EARSHOT_HEARING]) < LATELY_S;
}

static void add(Crowd *crowd, const Actor *actor, Groups bit)
{
    int group = lowest_group(bit);
    if (!(crowd->peopled & bit)) {
        crowd->peopled |= bit;
        crowd->hashes[group] = crowd->hashes[group] ? crowd->hashes[group] : spatial_hash_create(CELL_M);
        spatial_hash_clear(crowd->hashes[group]);
        crowd->reach_m[group] = 0;
    }
    float size_m = actor->prop ? actor->prop->size_m : actor->traits->body.height_m;
    crowd->reach_m[group] = max_f(crowd->reach_m[group], actor->has_posture ? 2 * size_m + 1 : size_m);
    spatial_hash_add(crowd->hashes[group], actor->id, actor->at);
}

void crowd_step(Sim *sim)
{
    Crowd *crowd = sim->crowd;
    crowd->peopled = 0;
    spatial_hash_clear(crowd->everybody);
    for (const Actor *actor = sim->actors; actor < sim->actors + sim->slot_count; actor++) {
        Groups group = actor->id != NO_ACTOR ? group_of(actor) : 0;
        if (group) {
            add(crowd, actor, group);
            spatial_hash_add(crowd->everybody, actor->id, actor->at);
        }
        if (group & (GROUP_PLAYERS | GROUP_AWAKE_NPCS) && has_fresh_ears(actor, sim->now_s)) {
            add(crowd, actor, GROUP_FRESH_EARS);
        }
    }
    spatial_hash_build(crowd->everybody);
    for (Groups left = crowd->peopled; left; left &= left - 1) {
        spatial_hash_build(crowd->hashes[lowest_group(left)]);
    }
    spatial_hash_list(crowd->everybody, &crowd->by_place);
    crowd->players_by_place.count = 0;
    if (crowd->peopled & GROUP_PLAYERS) {
        spatial_hash_list(crowd->hashes[lowest_group(GROUP_PLAYERS)], &crowd->players_by_place);
    }
}

const IdArray *crowd_by_place(const Sim *sim)
{
    return &sim->crowd->by_place;
}

const IdArray *crowd_players_by_place(const Sim *sim)
{
    return &sim->crowd->players_by_place;
}

void crowd_find(const Sim *sim, Groups groups, Vec3 centre, float radius_m, SimScratch *scratch)
{
    const Crowd *crowd = sim->crowd;
    scratch->near.count = 0;
    for (Groups left = groups & crowd->peopled; left; left &= left - 1) {
        int group = lowest_group(left);
        bool is_first = scratch->near.count == 0;
        IdArray *found = is_first ? &scratch->near : &scratch->more_near;
        spatial_hash_find(crowd->hashes[group], centre, radius_m + crowd->reach_m[group], found);
        for (uint32_t i = 0; !is_first && i < found->count; i++) {
            ARRAY_PUSH(&scratch->near, found->items[i]);
        }
    }
}

uint32_t crowd_keep_nearest(const Sim *sim, ActorId *ids, uint32_t count, uint32_t most, Vec3 centre, float spared_m,
                            SimScratch *scratch)
{
    if (count <= most) {
        return count;
    }
    KeyArray *keys = &scratch->keys;
    keys->count = 0;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const Actor *actor = actor_get(sim, ids[i]);
        float distance_m = vec3_distance(actor_eye(actor), centre);
        if (actor->kind == EARSHOT_KIND_NPC && distance_m <= spared_m) {
            ids[kept++] = ids[i];
        } else {
            ARRAY_PUSH(keys, (uint64_t)(distance_m * 1000) << 32 | ids[i]);
        }
    }
    sort_keys(keys);
    for (uint32_t i = 0; i < keys->count; i++) {
        ids[kept + i] = (ActorId)keys->items[i];
    }
    return min_u32(kept + most, count);
}

void sim_actors_near(const Sim *sim, Vec3 centre, float radius_m, IdArray *found)
{
    spatial_hash_find(sim->crowd->everybody, centre, radius_m, found);
}

static void create(Sim *sim)
{
    sim->crowd = NEW(Crowd);
    sim->crowd->everybody = spatial_hash_create(CELL_M);
}

static void destroy(Sim *sim)
{
    for (int group = 0; group < GROUP_COUNT; group++) {
        spatial_hash_destroy(sim->crowd->hashes[group]);
    }
    spatial_hash_destroy(sim->crowd->everybody);
    ARRAY_FREE(&sim->crowd->by_place);
    ARRAY_FREE(&sim->crowd->players_by_place);
    free(sim->crowd);
}

const SimModule CROWD_MODULE = {.create = create, .destroy = destroy};
