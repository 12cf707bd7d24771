#include "sim/crowd.h"

#include <assert.h>
#include <string.h>

enum {
    GROUP_COUNT = 37,
    ACTORS_AHEAD = 8,
};

#define CELL_M 16.0F
#define PLAYERS_CELL_M 32.0F // they are few, and looked for from afar
#define LATELY_S 0.35        // more than passes between two carryings of a sound, at any tick rate
#define STIRRING_M_PER_S 0.3F

// The actors of one kind.
typedef struct PlaceOrder {
    KeyArray keys; // a square's key above an id
    IdArray ids;
} PlaceOrder;

typedef struct Crowd {
    SpatialHash *hashes[GROUP_COUNT];
    float reach_m[GROUP_COUNT]; // from the feet to any body point
    Groups peopled;
    bool *has_fresh_ears; // by actor
    PlaceOrder by_place[EARSHOT_KIND_NPC + 1];
    IdArray square_starts;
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
    return fabs(now_s - actor->impaired_until_s[EARSHOT_HEARING]) < LATELY_S || now_s - actor->strayed_s < LATELY_S;
}

static void add(Crowd *crowd, const Actor *actor, Groups bit)
{
    int group = lowest_group(bit);
    if (!(crowd->peopled & bit)) {
        crowd->peopled |= bit;
        if (!crowd->hashes[group]) {
            crowd->hashes[group] = spatial_hash_create(bit == GROUP_PLAYERS ? PLAYERS_CELL_M : CELL_M);
        }
        spatial_hash_clear(crowd->hashes[group]);
        crowd->reach_m[group] = 0;
    }
    crowd->reach_m[group] = max_f(crowd->reach_m[group], actor_reach_m(actor));
    spatial_hash_add(crowd->hashes[group], actor->id, actor->at);
}

// A counting sort. In a level with more squares than actors, distant squares share a turn.
static void sort_by_place(PlaceOrder *order, IdArray *starts)
{
    uint32_t mask = 0;
    while (mask < order->keys.count) {
        mask = 2 * mask + 1;
    }
    ARRAY_RESERVE(starts, mask + 2);
    memset(starts->items, 0, (mask + 2) * sizeof *starts->items);
    for (const uint64_t *key = order->keys.items; key < END_OF(order->keys); key++) {
        starts->items[(*key >> 32 & mask) + 1]++;
    }
    for (uint32_t square = 0; square < mask; square++) {
        starts->items[square + 1] += starts->items[square];
    }
    ARRAY_RESERVE(&order->ids, order->keys.count);
    for (const uint64_t *key = order->keys.items; key < END_OF(order->keys); key++) {
        order->ids.items[starts->items[*key >> 32 & mask]++] = (ActorId)*key;
    }
    order->ids.count = order->keys.count;
    order->keys.count = 0;
}

static void take_in(Crowd *crowd, const Actor *actor, double now_s)
{
    add(crowd, actor, group_of(actor));
    if (!actor->prop) {
        uint64_t square = spatial_hash_place_key(actor->at) >> 4; // of 32 m
        ARRAY_PUSH(&crowd->by_place[actor->kind].keys, square << 32 | actor->id);
        crowd->has_fresh_ears[actor_index(actor->id)] = has_fresh_ears(actor, now_s);
    }
}

void crowd_step(Sim *sim)
{
    Crowd *crowd = sim->crowd;
    crowd->peopled = 0;
    for (uint32_t slot = 0; slot < sim->slot_count; slot++) {
        if (slot + ACTORS_AHEAD < sim->slot_count) {
            prefetch(&sim->actors[slot + ACTORS_AHEAD], offsetof(Actor, light));
        }
        if (sim->actors[slot].id != NO_ACTOR) {
            take_in(crowd, &sim->actors[slot], sim->now_s);
        }
    }
    for (Groups left = crowd->peopled; left; left &= left - 1) {
        spatial_hash_build(crowd->hashes[lowest_group(left)]);
    }
    sort_by_place(&crowd->by_place[EARSHOT_KIND_PLAYER], &crowd->square_starts);
    sort_by_place(&crowd->by_place[EARSHOT_KIND_NPC], &crowd->square_starts);
}

const IdArray *crowd_npcs_by_place(const Sim *sim)
{
    return &sim->crowd->by_place[EARSHOT_KIND_NPC].ids;
}

const IdArray *crowd_players_by_place(const Sim *sim)
{
    return &sim->crowd->by_place[EARSHOT_KIND_PLAYER].ids;
}

static void keep_fresh_ears(const Crowd *crowd, IdArray *ids)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < ids->count; i++) {
        ids->items[kept] = ids->items[i];
        kept += crowd->has_fresh_ears[actor_index(ids->items[i])];
    }
    ids->count = kept;
}

bool crowd_has_any(const Sim *sim, Groups groups)
{
    return (sim->crowd->peopled & groups) != 0;
}

void crowd_find(const Sim *sim, Groups groups, Vec3 centre, float radius_m, SimScratch *scratch)
{
    const Crowd *crowd = sim->crowd;
    Groups searched = groups == GROUP_FRESH_EARS ? GROUP_PLAYERS | GROUP_AWAKE_NPCS : groups;
    scratch->near.count = 0;
    for (Groups left = searched & crowd->peopled; left; left &= left - 1) {
        int group = lowest_group(left);
        spatial_hash_find_more(crowd->hashes[group], centre, radius_m + crowd->reach_m[group], &scratch->near);
    }
    if (groups == GROUP_FRESH_EARS) {
        keep_fresh_ears(crowd, &scratch->near);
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
    found->count = 0;
    for (Groups left = sim->crowd->peopled; left; left &= left - 1) {
        spatial_hash_find_more(sim->crowd->hashes[lowest_group(left)], centre, radius_m, found);
    }
}

static void create(Sim *sim)
{
    sim->crowd = NEW(Crowd);
    sim->crowd->has_fresh_ears = NEW_ARRAY(bool, sim->config.max_actors);
}

static void destroy(Sim *sim)
{
    for (int group = 0; group < GROUP_COUNT; group++) {
        spatial_hash_destroy(sim->crowd->hashes[group]);
    }
    free(sim->crowd->has_fresh_ears);
    for (size_t kind = 0; kind < COUNT_OF(sim->crowd->by_place); kind++) {
        ARRAY_FREE(&sim->crowd->by_place[kind].keys);
        ARRAY_FREE(&sim->crowd->by_place[kind].ids);
    }
    ARRAY_FREE(&sim->crowd->square_starts);
    free(sim->crowd);
}

const SimModule CROWD_MODULE = {.create = create, .destroy = destroy};
