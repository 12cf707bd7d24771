// One moment of a match as plain data: captured from a simulation, or read from a recording. It points into neither,
// so another thread may read it. Places among archetypes, factions, materials and doors are those of the WorldDef.
#pragma once

#include "sim/sim.h"

// Some items in one of the moment's arrays.
typedef struct Slice {
    uint32_t first, count;
} Slice;

typedef struct MomentActor {
    ActorId id;
    ActorKind kind;
    Life life;
    int32_t team;
    int32_t faction;   // NO_NAME for a prop
    int32_t archetype; // NO_NAME for a prop
    Vec3 at;           // its feet
    Vec3 gaze;         // unit length
    float eye_m;       // above its feet
    Gait gait;
    Stance stance;

    // Zero for all but NPCs.
    AlertLevel level;
    Cause cause;   // of the level
    ActorId focus; // NO_ACTOR for a place alone. It means nothing while the NPC is idle.
    Vec3 focus_at;
    Activity activity;
    Vec3 goal;
    float awareness;     // its fullest detection meter
    float sight_range_m; // 0 while it cannot see
    float fov_deg, focus_fov_deg;

    Slice beliefs, sightings; // an NPC's, if it is detailed
    Slice hints;              // a player's, likewise; the most important first
    uint64_t detail_tick;     // when those were taken; a recording's are up to a second old
    char name[ACTOR_NAME_SIZE];
} MomentActor;

typedef struct MomentBelief {
    ActorId source; // NO_ACTOR for what it puts down to nobody
    Vec3 at;
    float certainty, importance;
    float age_s; // since it was last sensed
    Tracking sight, hearing;
} MomentBelief;

typedef struct MomentHint {
    ActorId emitter;
    Bucket bucket;
    float importance, loss_db;
    Vec3 apparent_at;
    float points[FACTOR_COUNT]; // that each factor adds
} MomentHint;

// A box that the game has added.
typedef struct MomentBox {
    int32_t id;
    Box box;
    int32_t material;
} MomentBox;

// All zeroes is empty. It keeps its memory from one use to the next.
typedef struct Moment {
    uint64_t tick;
    ARRAY(MomentActor) actors; // in the order of actor_index()
    ARRAY(MomentBelief) beliefs;
    ARRAY(Sighting) sightings;
    ARRAY(MomentHint) hints;
    ARRAY(DoorState) doors;
    ARRAY(MomentBox) boxes;
} Moment;

// Replaces the moment with the present one. Only the actors in `detailed` get their slices; with null, all do.
void moment_capture(Moment *moment, const Sim *sim, const IdArray *detailed);
// Null where there is no such actor.
const MomentActor *moment_actor(const Moment *moment, ActorId id);
void moment_clear(Moment *moment);
void moment_free(Moment *moment);

// The steps of a capture, for one who spreads it over several ticks. Each adds to what is there.
void moment_add_actor(Moment *moment, const Sim *sim, const Actor *actor);
// For the actor that was added last.
void moment_add_detail(Moment *moment, const Sim *sim, uint32_t most_hints);
void moment_add_doors_and_boxes(Moment *moment, const Sim *sim);
