// One tick of a match as plain data: captured from a simulation, or read from a recording. It points into neither,
// so another thread may read it. Places among archetypes, factions, materials and doors are those of the WorldDef.
#pragma once

#include "sim/environment/placements.h"

// Some items in one of the snapshot's arrays.
typedef struct Slice {
    uint32_t first, count;
} Slice;

typedef struct RecordedActor {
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
} RecordedActor;

typedef struct RecordedBelief {
    ActorId source; // NO_ACTOR for what it puts down to nobody
    Vec3 at;
    float certainty, importance;
    float age_s; // since it was last sensed
    Tracking sight, hearing;
} RecordedBelief;

typedef struct RecordedHint {
    ActorId emitter;
    Bucket bucket;
    float importance, loss_db;
    Vec3 apparent_at;
    float points[FACTOR_COUNT]; // that each factor adds
} RecordedHint;

// A box that the game has added.
typedef struct RecordedBox {
    int32_t id;
    Box box;
    int32_t material;
} RecordedBox;

typedef struct RecordedPlacement {
    int32_t id;
    int32_t part; // or NO_NAME
    int32_t mesh; // or 0
    PartPose pose;
    char name[ACTOR_NAME_SIZE];
    LevelPart *shape; // null where it has none. A snapshot retains it.
    Slice doors;
} RecordedPlacement;

// All zeroes is empty. It keeps its memory from one use to the next.
typedef struct WorldSnapshot {
    uint64_t tick;
    ARRAY(RecordedActor) actors; // in the order of actor_index()
    ARRAY(RecordedBelief) beliefs;
    ARRAY(Sighting) sightings;
    ARRAY(RecordedHint) hints;
    ARRAY(DoorState) doors; // the world file's, by name, whether or not they are still there; then those of other parts
    ARRAY(RecordedBox) boxes;
    ARRAY(RecordedPlacement) placements; // by id
} WorldSnapshot;

// Replaces the snapshot with the present one. Only the actors in `detailed` get their slices; with null, all do.
void world_snapshot_capture(WorldSnapshot *snapshot, const Sim *sim, const IdArray *detailed);
// Null where there is no such actor.
const RecordedActor *world_snapshot_actor(const WorldSnapshot *snapshot, ActorId id);
void world_snapshot_clear(WorldSnapshot *snapshot);
void world_snapshot_free(WorldSnapshot *snapshot);

// The steps of a capture, for one who spreads it over several ticks. Each adds to what is there.
void world_snapshot_add_actor(WorldSnapshot *snapshot, const Sim *sim, const Actor *actor);
// For the actor that was added last.
void world_snapshot_add_detail(WorldSnapshot *snapshot, const Sim *sim, uint32_t most_hints);
// The world file's doors, and the boxes.
void world_snapshot_add_doors_and_boxes(WorldSnapshot *snapshot, const Sim *sim);
// After that. `doors` are its doors' states, which only a placement of the game's needs.
void world_snapshot_add_placement(WorldSnapshot *snapshot, const WorldDef *world, RecordedPlacement placement,
                                  const DoorState *doors);
RecordedPlacement world_snapshot_placement_of(const Sim *sim, const Placement *placement);
