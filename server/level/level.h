// A baked level, which never changes. Any number of threads and matches may share one.
#pragma once

#include "base/decibels.h"
#include "level/bake.h"
#include "level/mesh.h"
#include "level/ways.h"

enum {
    LEVEL_MAX_TRIANGLES = 4000000,
    LEVEL_MAX_DOORS = 2048,
    LEVEL_MAX_MATERIALS = 1024,
    NO_DOOR = -1,
};
// Along any axis.
#define LEVEL_MAX_EXTENT_M 4096.0F

// Sums over the triangles, which bound the work of a bake.
#define LEVEL_MAX_SURFACE_KM2 64.0
#define LEVEL_MAX_WALL_KM2 8.0
#define LEVEL_MAX_SIDES_KM 50000.0

#define THIN_WALL_DB 42.0F

// What a surface stops. A ray names what it is, and passes through the rest.
typedef enum Stops {
    STOPS_SIGHT = 1,
    STOPS_AIR = 2,
    STOPS_BODIES = 4,
    STOPS_PART_OF_SOUND = 8, // the opposite of STOPS_AIR: a curtain, a hedge
    STOPS_AS_SHUT_DOOR = 16, // every door's box, however far it stands open
    STOPS_AS_TRUNK = 32,     // in place of STOPS_AIR (trunks.h)
} Stops;

typedef struct Material {
    const char *name;
    float loss_db[BAND_COUNT];        // through a wall `thickness_m` thick
    float thickness_m;                // also taken for a wall that is modelled as a single sheet
    float absorption[BAND_COUNT];     // the share that it takes of the sound that falls on it
    float impact_gain_db[BAND_COUNT]; // how much less a floor of it loses of a blow than of sound in the air
    float footstep_db;                // added to the level of a step on it
    bool opaque;                      // false for glass
    bool airtight;                    // false for a curtain: sound crosses it with its loss, and is not bent round it
    bool solid;                       // false where a character can walk through
    WalkCost walking;                 // on it, or through it
} Material;

typedef enum DoorKind {
    DOOR_KIND_DOOR,
    DOOR_KIND_WINDOW, // nobody walks through it
    DOOR_KIND_WALL,   // nobody opens it, but it can be destroyed
} DoorKind;

// Anything in a fixed place that can open or break. Its box is no part of the mesh.
typedef struct DoorDef {
    const char *name;
    Box box;
    int32_t material;
    DoorKind kind;
    float open; // at the start, from 0 to 1
    bool locked;
} DoorDef;

typedef struct AcousticSettings {
    float speed_of_sound_m_per_s;
    float air_db_per_km[BAND_COUNT];
    float diffraction_limit_db[BAND_COUNT];
    float echo_ms_per_m; // of distance to the wall; 0 uses the time that sound takes there and back
    float echo_range_m;
} AcousticSettings;

// A part that has been placed, or a box that the game has added (part.h).
typedef struct Piece {
    uint32_t id;            // the caller's; parts and boxes are numbered apart
    struct LevelPart *part; // null for a box
    Transform transform;
    int32_t first_door; // a part's doors have numbers in a row
    float half_m[3];    // of a box
    uint32_t material;  // of a box
    uint64_t key;       // piece_key(), once it is in a level
} Piece;

typedef struct LevelCounts {
    uint32_t vertices, triangles, doors, links, areas;
} LevelCounts;

typedef struct LevelDef {
    Mesh mesh;
    LIST(Material) materials;
    LIST(DoorDef) doors;
    AcousticSettings acoustics;
    LIST(LinkDef) links;
    LIST(AreaDef) areas;

    // These are in the mesh and the lists above already, after the level's own.
    LIST(Piece) pieces;
    LevelCounts of_pieces;
} LevelDef;

typedef struct KeyedBake {
    uint64_t key;
    Baked baked;
} KeyedBake;

// Whoever loads the level builds these, in this order, and owns them.
typedef struct Level {
    const LevelDef *def;
    struct Rays *rays;                    // rays.h
    struct AcousticGraph *acoustic_graph; // acoustics/graph.h
    struct Reverb *reverb;                // acoustics/reverb/reverb.h
    struct Navmesh *navmesh;              // nav/navmesh.h; null where only sound was asked for

    // What those three are read from, for a later bake to reuse.
    struct {
        Baked acoustic_graph, reverb, navmesh;
        LIST(const KeyedBake) parts; // their own edges (acoustics/part_edges.h)
    } bytes;
} Level;

// A little wider and taller than the door, so that no sound slips between it and its frame.
Box door_sealed_box(const DoorDef *door);
// Whether the point is in the door, or on it.
bool door_holds(const DoorDef *door, Vec3 point);
// Of every door's sealed box. A triangle's `material` is its door.
Mesh level_door_mesh(const LevelDef *def);
// The axis of a door's box that runs through it.
int door_thin_axis(const DoorDef *door);

static inline unsigned material_stops(const Material *material)
{
    return (material->opaque ? STOPS_SIGHT : 0) | (material->airtight ? STOPS_AIR : STOPS_PART_OF_SOUND) |
           (material->solid ? STOPS_BODIES : 0);
}

// Whether a wall of it can be a sound's best way in even from round a corner: a pane, a partition, boards.
static inline bool material_is_thin(const Material *material)
{
    return material->loss_db[BAND_MID] < THIN_WALL_DB;
}
