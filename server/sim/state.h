// The inside of a simulation, for its own phases. Everything else uses sim.h.
#pragma once

#include "base/sort.h"
#include "base/spatial_hash.h"
#include "sim/sim.h"

#include <assert.h>

typedef ARRAY(Event) EventArray;

// One thread's working space.
typedef struct SimScratch {
    uint32_t worker;
    uint32_t end_item; // of its batch in sim_share(): a job may look ahead at those before it, which no other has
    Propagator *propagator;
    IdArray near, more_near;
    KeyArray keys;
    EventArray events; // inside sim_share(), push events here
    SimCounts counts;
    char apart[CACHE_LINE_BYTES]; // from the next worker's
} SimScratch;

struct Sim {
    const WorldDef *world;
    const Level *level;
    SimConfig config;
    uint64_t tick;
    uint64_t loaded_tick;
    bool is_loaded;
    double now_s;
    float tick_s;
    int32_t strain;
    bool is_shared; // workers are at it, inside sim_share()

    Actor *actors;                          // `config.max_actors` slots, which never move
    Mind *minds;                            // beside `actors`; only NPCs have one
    uint32_t slot_count;                    // no actor has a higher index
    IdArray of_kind[EARSHOT_KIND_PROP + 1]; // the ids of the players, the NPCs and the props
    Obstacles *obstacles;

    IdArray explained; // NPCs that were asked to explain themselves; some may be done, or gone
    double reasons_until_s;

    EventArray events;    // of this tick so far
    EventArray published; // of the latest whole tick
    SimScratch *scratch;  // one for each worker; the first also serves outside sim_share()

    CommandWatcher *watcher;
    void *watcher_user;

    // Each module keeps its own state, with tables by actor_index() where it needs them.
    struct BorrowedLevel *borrowed;
    struct BakeLanes *bakes;
    struct Roster *roster;
    struct Factions *factions;
    struct Crowd *crowd;
    struct Sharing *sharing;
    struct SentMeshes *meshes;
    struct Placements *placements;
    struct Doors *doors;
    struct Zones *zones;
    struct Lighting *lighting;
    struct Sounds *sounds;
    uint16_t *seed_counts;
    struct SoundDispatch *dispatch;
    struct Props *props;
    struct Senses *senses;
    struct Npcs *npcs;
    struct Mix *mix;
#define X(UPPER, lower, Name, about) struct Name##State *lower;
    SENSES(X)
#undef X
};

typedef enum SimPhase {
    PHASE_BODIES,
    PHASE_CROWD,
    PHASE_LIGHTING,
    PHASE_CARRYING,
    PHASE_HEARING,
    PHASE_LOOKING,
    PHASE_THINKING,
    PHASE_MOVING,
    PHASE_MIXING,
} SimPhase;

// A module of the simulation. step.c lists the modules, and the phases of a tick. Any hook may be null.
typedef struct SimModule {
    void (*create)(Sim *sim); // before any actor exists
    void (*destroy)(Sim *sim);
    void (*spawned)(Sim *sim, Actor *actor);
    void (*removing)(Sim *sim, Actor *actor);
    void (*changed)(Sim *sim, Actor *actor); // it was teleported, or has another life, side or traits
    // The world's settings have changed: refresh all that was worked out from them. `changed` follows for each actor.
    void (*retuned)(Sim *sim, const WorldDef *before);
    // Saves or loads its state in a group of that key, or adds it to the digest: see save/archive.h. A load has
    // spawned every actor by then, and loaded the modules before this one.
    const char *saved_as;
    void (*archive)(Sim *sim, Archive *archive);
} SimModule;

// Handlers get commands that have passed their tables: numbers are in range, names and actors exist.
#define ON_KIND(UPPER, lower, Type, ...) bool apply_##lower(Sim *sim, const Type *command, Error *error);
#include "save/fields.h"
#include "schema/commands.def"

// Null where the id is stale, or NO_ACTOR.
static inline Actor *actor_find(const Sim *sim, ActorId id)
{
    uint32_t index = actor_index(id);
    return id != NO_ACTOR && index < sim->slot_count && sim->actors[index].id == id ? &sim->actors[index] : NULL;
}

// Null for any other kind of actor too.
static inline Actor *npc_find(const Sim *sim, ActorId id)
{
    Actor *actor = actor_find(sim, id);
    return actor && actor->kind == EARSHOT_KIND_NPC ? actor : NULL;
}

// The id's slot, which may be empty or have another holder by now.
static inline Actor *actor_slot(const Sim *sim, ActorId id)
{
    assert(actor_index(id) < sim->config.max_actors);
    return &sim->actors[actor_index(id)];
}

// For an id that is known to be good.
static inline Actor *actor_get(const Sim *sim, ActorId id)
{
    assert(actor_find(sim, id));
    return &sim->actors[actor_index(id)];
}

// Whether it reports on every sound and every look.
static inline bool actor_is_explained(const Sim *sim, const Actor *actor)
{
    return actor->kind == EARSHOT_KIND_NPC && (sim->config.explain || sim->now_s < actor->explained_until_s);
}

// Fetches what the senses read of it. In a large match, each first read of an actor would otherwise wait for memory.
static inline void actor_prefetch(const Sim *sim, ActorId id)
{
    prefetch(actor_slot(sim, id), offsetof(Actor, anchor));
}

static inline Mind *actor_mind(const Sim *sim, const Actor *npc)
{
    assert(npc->kind == EARSHOT_KIND_NPC);
    return &sim->minds[actor_index(npc->id)];
}

// The actor, and its mind short of the beliefs.
static inline void actor_prefetch_mind(const Sim *sim, ActorId id)
{
    actor_prefetch(sim, id);
    prefetch(&sim->minds[actor_index(id)], offsetof(Mind, beliefs));
}

// Velocity and footsteps follow from this. Workers may move different actors at once.
void actor_move(const Sim *sim, Actor *actor, Vec3 at, Vec3 facing, Gait gait);

// sim_emit(sim, &(Event){EVENT_LIFE, .life = {id, EARSHOT_LIFE_DEAD}});
void sim_emit(Sim *sim, const Event *event);

// Runs `job` for each item, on all workers. A job reads what is shared, and writes only its own item's state and
// its scratch. The events that jobs push are emitted in the order of the items.
typedef void SharedJob(const Sim *sim, uint32_t item, SimScratch *scratch);
void sim_share(Sim *sim, uint32_t item_count, SharedJob *job);
