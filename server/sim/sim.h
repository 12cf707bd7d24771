// The simulation. Commands go in, a tick runs, events come out. It has no clock, files or globals, and the same
// commands give the same digest with any number of workers.
//
//     Sim *sim = sim_create(world, level, &(SimConfig){.tick_hz = 30}, &error);
//     each tick:
//         sim_apply(sim, &command, &error);  // for each; it takes effect at once, or not at all
//         sim_step(sim);
//         EventList events = sim_events(sim);
#pragma once

#include "base/error.h"
#include "base/workers.h"
#include "level/acoustics/propagation.h"
#include "sim/actor.h"
#include "sim/events.h"

enum {
    SIM_MIN_TICK_HZ = 10,
    SIM_MAX_TICK_HZ = 128,
};

typedef struct Sim Sim;

typedef struct SimConfig {
    uint32_t tick_hz;
    uint64_t seed;
    uint32_t max_actors; // 0 leaves room for 8,192 beside the world's own
    Workers *workers;    // or null
    bool explain;        // adds the events why_hearing and why_sight, and changes nothing else
    bool no_shortcuts;   // does in full the work that is otherwise skipped or put off, for tests to compare with
} SimConfig;

// The world and the level outlive it. The world's NPCs and props are spawned, in that order.
Sim *sim_create(const WorldDef *world, const Level *level, const SimConfig *config, Error *error);
void sim_destroy(Sim *sim);

// Safe for any bytes in the command. One that is refused changes nothing.
bool sim_apply(Sim *sim, const Command *command, Error *error);
// The watcher is shown each command that has taken effect. There is one at a time, or none.
typedef void CommandWatcher(void *user, const Command *command);
void sim_watch_commands(Sim *sim, CommandWatcher *watcher, void *user);
// Takes up other settings between two steps. Both worlds outlive the simulation. They have the same lists in the same
// order, and differ in nothing that needs a restart: content/tuning.h makes such a one.
void sim_retune(Sim *sim, const WorldDef *world);
ActorId sim_newest_actor(const Sim *sim);
void sim_step(Sim *sim);

enum {
    SIM_PHASE_COUNT = 9
};

// For a caller who has a clock.
typedef struct PhaseWatcher {
    void (*phase_ended)(void *user, uint32_t phase);
    void *user;
} PhaseWatcher;

void sim_step_watched(Sim *sim, PhaseWatcher watcher);
const char *sim_phase_name(uint32_t phase);

typedef struct EventList {
    const Event *items;
    uint32_t count;
} EventList;

// Of the latest step and the commands before it. They last until the next step.
EventList sim_events(const Sim *sim);
// Of all that a save would hold.
uint64_t sim_digest(const Sim *sim);

// Ways to get why_hearing and why_sight for a while. Like `explain` they change nothing else, and they only ever
// extend the time, so that those who ask cannot cut each other off.
// For every sound and every look of one NPC. Any other id is ignored.
void sim_explain_until(Sim *sim, ActorId npc, double until_s);
// For all NPCs, where it takes no further path or ray: a sound that is loud enough to matter, and the looks that
// start a detection meter, raise suspicion or bring certainty.
void sim_give_reasons_until(Sim *sim, double until_s);

// Work done since the start.
typedef struct SimCounts {
    uint64_t sounds, sounds_dropped;
    uint64_t paths;
    uint64_t looks, sight_pairs, sight_rays;
    uint64_t ears_shed, glances_shed; // pairs of a sound and a listener, and of an NPC and a stranger
    uint64_t steps_thinned;           // culled footsteps that a player in a crowd was spared
} SimCounts;

uint64_t sim_tick(const Sim *sim);  // steps so far
uint64_t sim_steps(const Sim *sim); // the same, but for those before it was loaded
bool sim_is_loaded(const Sim *sim);
double sim_time_s(const Sim *sim);
const SimConfig *sim_config(const Sim *sim);
int32_t sim_strain(const Sim *sim);
SimCounts sim_counts(const Sim *sim);
const WorldDef *sim_world(const Sim *sim);
// The snapshot that sound takes its routes from, until the next is swapped in. Its navmesh is in level_bakes.h.
const Level *sim_level(const Sim *sim);
const Obstacles *sim_obstacles(const Sim *sim);

// Null where the id is stale. The pointer lasts until the actor is removed.
const Actor *sim_actor(const Sim *sim, ActorId id);
// Has an actor and its alert level brought into the cache, for a caller who is going through many.
void sim_prefetch(const Sim *sim, ActorId id);
void sim_prefetch_sightings(const Sim *sim, ActorId npc);
// Also knows an actor that was removed, for as long as events may name it. Otherwise null.
const char *sim_actor_name(const Sim *sim, ActorId id);
// for (const Actor *actor = NULL; (actor = sim_next_actor(sim, actor));)
const Actor *sim_next_actor(const Sim *sim, const Actor *previous);
// Replaces `found` with the actors whose feet were within `radius_m` at the latest step. Some may be gone since.
void sim_actors_near(const Sim *sim, Vec3 centre, float radius_m, IdArray *found);

typedef enum Relation {
    RELATION_ALLY,
    RELATION_NEUTRAL,
    RELATION_ENEMY,
} Relation;

// Teams decide where both have one, and otherwise factions. A prop is neutral.
Relation sim_relation(const Sim *sim, const Actor *a, const Actor *b);

// One NPC's eyes on one target.
typedef struct Sighting {
    ActorId target;
    float awareness; // the detection meter: at 1 the NPC is sure
    bool in_view;    // at the latest look
} Sighting;

typedef struct SightingList {
    const Sighting *items;
    uint32_t count;
} SightingList;

// Null, or empty, for anything but an NPC. A belief's `source` is an ActorId.
const Mind *sim_mind(const Sim *sim, ActorId npc);
const Intent *sim_intent(const Sim *sim, ActorId npc);
SightingList sim_sightings(const Sim *sim, ActorId npc);
float sim_awareness(const Sim *sim, ActorId npc, ActorId target);

typedef struct DoorState {
    float open;
    bool locked, destroyed;
} DoorState;

// Commands and events call a door by its name, and the obstacles by its number. The world file's doors have the same
// for both. NO_DOOR and NO_NAME stand for one that is not there.
int32_t sim_door_number(const Sim *sim, int32_t name);
int32_t sim_door_name(const Sim *sim, uint32_t door);
// By its number.
DoorState sim_door(const Sim *sim, uint32_t door);
// for (uint32_t cursor = 0; sim_next_running_sound(sim, &cursor, &sound);)
bool sim_next_running_sound(const Sim *sim, uint32_t *cursor, SoundEvent *sound);

// The share of the view from one point to another that walls, doors, boxes and smoke leave: 0 for none.
float sim_clear_view(const Sim *sim, Vec3 eye, Vec3 point);
// Whether smoke alone leaves none.
bool sim_is_obscured(const Sim *sim, Vec3 eye, Vec3 point);
// Whether one zone does so for all of the points. It has no gaps, so it hides what is between them too.
bool sim_one_cloud_obscures(const Sim *sim, Vec3 eye, const Vec3 *points, uint32_t count);

typedef struct Audibility {
    bool heard; // by an idle NPC of the archetype, over the ambient noise
    float level_db, threshold_db;
    int32_t degree;
    Propagation propagation;
} Audibility;

// Changes nothing but scratch space. Both points are in the world, and `kind` and `archetype` are in their lists.
Audibility sim_audibility(Sim *sim, int32_t kind, Vec3 source, int32_t archetype, Vec3 ear);
