// The inside of an Obstacles, for the files of this folder, the acoustics of what is not baked, and saves.
#pragma once

#include "base/bounds_tree.h"
#include "level/live/baking.h"

// How far back the poses of a moving piece are kept.
#define TRAIL_S 0.6

typedef enum OccupantKind {
    OCCUPANT_DOOR = 1,
    OCCUPANT_BOX = 2,
    OCCUPANT_PART = 4,
} OccupantKind;

// Its kind, above its number or id. 0 is none.
typedef uint64_t OccupantHandle;

// What doors and pieces start with.
typedef struct Occupant {
    OccupantHandle handle;
    Obstacle obstacle; // for a part, the box round it and no material
    BoundsLeaf leaf;
    uint64_t revision; // of the obstacles, when it last changed
} Occupant;

static inline OccupantHandle occupant_handle(OccupantKind kind, uint32_t id)
{
    return (uint64_t)kind << 32 | id;
}

static inline OccupantKind occupant_kind(const Occupant *occupant)
{
    return (OccupantKind)(occupant->handle >> 32);
}

typedef struct TimedPose {
    double at_s;
    Transform transform;
} TimedPose;

// Whether a piece holds still enough to be baked.
typedef struct Rest {
    Piece piece;       // as it came to rest, or as it was when it last strayed from that
    double changed_s;  // by however little
    double strayed_s;  // or came to rest
    uint32_t strays;   // since it last rested
    uint32_t restless; // short rests in a row
    bool is_at_rest;
} Rest;

typedef struct LivePiece {
    Occupant occupant;
    Piece piece;
    Rest rest;
    bool is_baked; // the level has it, where it is

    Transform before;       // at the tick before the latest
    ARRAY(TimedPose) trail; // oldest first; empty unless it has moved lately
    BoundsLeaf trail_leaf;

    Obstacles *interior;      // its part's own level with its doors, once that is baked; or null
    uint64_t interior_serial; // the same for the same level, and never 0
} LivePiece;

// One that has strayed only once has been put somewhere else.
static inline bool rest_is_under_way(const LivePiece *live)
{
    return live->rest.strays > 1 && live->trail.count > 0;
}

// It has just been put where it is, and has no habit of moving on.
static inline bool rest_is_likely(const LivePiece *live)
{
    return !live->rest.is_at_rest && !rest_is_under_way(live) && live->rest.restless == 0;
}

typedef struct LiveDoor {
    Occupant occupant;
    DoorDef def;
    DoorLoss loss;
    LivePiece *owner; // null for the level's own
} LiveDoor;

struct Obstacles {
    const Level *level;
    LevelDef own; // the level's own mesh and doors, which outlive this
    const Rays *own_rays;
    Bounds extent; // holds those and every part, and maybe more
    uint64_t revision, layout_revision;
    uint64_t touched_revision; // as of which anything may have changed
    double now_s, changed_s;

    ARRAY(LiveDoor *) doors;   // by number; null where that is free
    ARRAY(LivePiece *) pieces; // by handle
    uint32_t box_count;
    uint64_t part_triangle_count;
    LevelSurface part_surface;
    BoundsTree door_tree, piece_tree, trails;
    Rays *mesh_rays, *solid_rays; // against the own mesh alone, and with the pieces

    // How it differs from `level`.
    uint64_t matched_revision;           // of the layout
    ARRAY(const DoorLoss *) baked_doors; // by their places there
    uint32_t unbaked_count;
    Bounds stale;         // round what the level has and is gone
    Rays *remaining_rays; // against the rest of what it has, but for doors
};

// obstacles.c
LivePiece *obstacles_find_piece(const Obstacles *obstacles, OccupantHandle handle);

// doors.c
void live_doors_add(Obstacles *obstacles, uint32_t number, const DoorDef *def, LivePiece *owner);
void live_doors_move(Obstacles *obstacles, uint32_t number, const DoorDef *def);
void live_doors_remove(Obstacles *obstacles, uint32_t number);
// Where `count` doors can go, counting those of `leaving`, which may be null, as gone. NO_DOOR where there is no room.
int32_t live_doors_find_room(const Obstacles *obstacles, int32_t wanted, uint32_t count, const LivePiece *leaving);

// rest.c
void rest_note_change(Obstacles *obstacles, LivePiece *live);
void rest_settle(Obstacles *obstacles, LivePiece *live);
void rest_forget_trail(Obstacles *obstacles, LivePiece *live);
// For one whose rest and trail come from a save: forgets what it could not have come to, and works out the rest.
void rest_restore(Obstacles *obstacles, LivePiece *live);

// baking.c
void baking_fit_interior(Obstacles *obstacles, LivePiece *live, Interior interior);

// matching.c
void matching_refresh(Obstacles *obstacles);
// It is no longer where the level may have it.
void matching_unbake(Obstacles *obstacles, LivePiece *live);

// queries.c
void queries_create_rays(Obstacles *obstacles);
// The same in both directions. Baked doors do not count, since a route has its own way with those.
bool queries_air_is_blocked(const Obstacles *obstacles, Vec3 from, Vec3 to);
// Of the given kinds, in the order of their handles.
typedef void OccupantVisitor(void *context, const Occupant *occupant, Span inside);
void queries_along(const Obstacles *obstacles, Vec3 from, Vec3 to, unsigned kinds, OccupantVisitor *visit,
                   void *context);
