// What is there at this moment: the level's own mesh, the doors as far as they stand open, and the parts and boxes that
// the game places, moves and removes. A baked level may lag behind it (live/snapshot.h). Any number of threads may
// query it between changes.
#pragma once

#include "level/part.h"
#include "level/rays.h"

enum {
    OBSTACLES_MAX_BOXES = 4096,
};

typedef struct Obstacles Obstacles;

// It starts with the level's pieces and doors, under the ids and numbers that they have there.
Obstacles *obstacles_create(const Level *level);
void obstacles_destroy(Obstacles *obstacles);
// The level whose routes sound takes.
const Level *obstacles_level(const Obstacles *obstacles);

// Rises with every change, so that a result can be kept while it stands still.
uint64_t obstacles_revision(const Obstacles *obstacles);
// Rises when a piece comes, goes, comes to rest or leaves it.
uint64_t obstacles_layout_revision(const Obstacles *obstacles);
// For a change from outside, such as of a material.
void obstacles_touch(Obstacles *obstacles);

// ---- Doors ----
// A door keeps its number for as long as it is there. A baked level lists its doors in an order of its own.

// One more than the highest number in use.
uint32_t obstacles_door_count(const Obstacles *obstacles);
// Where it stands now, or null for a number that is free.
const DoorDef *obstacles_door(const Obstacles *obstacles, uint32_t door);
// From 0 to 1. The leaf slides aside along its width; what is broken or destroyed is fully open, and so is a free
// number, which cannot be set.
void obstacles_set_door(Obstacles *obstacles, uint32_t door, float open);
float obstacles_door_open(const Obstacles *obstacles, uint32_t door);
// Whether the frame of any is that near to the point.
bool obstacles_door_is_near(const Obstacles *obstacles, Vec3 at, float within_m);
// Gives each of a baked level's doors its number, or NO_DOOR where it is no longer there.
void obstacles_match_doors(const Obstacles *obstacles, const LevelDef *baked, int32_t *numbers);

// What a door does to sound, as it stands.
typedef struct DoorLoss {
    float loss_db[BAND_COUNT];
    float passed[BAND_COUNT]; // the same, as shares of the power
    bool passes_air;
} DoorLoss;

// By its place in obstacles_level(), and not by its number.
const DoorLoss *obstacles_door_loss(const Obstacles *obstacles, uint32_t baked_door);

// ---- Boxes and parts ----

// Adds the box `id`, which the caller chooses, or moves it. False where there is no room for another.
bool obstacles_set_box(Obstacles *obstacles, uint32_t id, const Box *box, uint32_t material);
// False where there is no such box.
bool obstacles_remove_box(Obstacles *obstacles, uint32_t id);
uint32_t obstacles_box_count(const Obstacles *obstacles);

typedef struct AddedBox {
    uint32_t id;
    Box box;
    uint32_t material;
} AddedBox;

// `place` is below the count. They are in the order of their ids.
AddedBox obstacles_box(const Obstacles *obstacles, uint32_t place);

// Places a part, or moves the one with that id; another part replaces it. The transform is rigid. New doors are
// numbered from `first_door`, or with NO_DOOR get the lowest run that is free. Fails beyond a level's limits.
bool obstacles_place_part(Obstacles *obstacles, const Piece *piece, Error *error);
// False where there is no such part.
bool obstacles_remove_part(Obstacles *obstacles, uint32_t id);
// Null where there is none. It lasts until it is removed or replaced.
const Piece *obstacles_part(const Obstacles *obstacles, uint32_t id);
uint32_t obstacles_part_count(const Obstacles *obstacles);
// `place` is below the count. They are in the order of their ids.
const Piece *obstacles_part_at(const Obstacles *obstacles, uint32_t place);

// False in a level with neither a mesh nor parts, whose ground only the game knows.
bool obstacles_has_ground(const Obstacles *obstacles);

typedef ARRAY(const Piece *) PiecePointers;

// Appends the pieces that a baked level lacks, and those of its own that are no longer there. They last until the
// layout's revision rises.
void obstacles_match_pieces(const Obstacles *obstacles, const LevelDef *baked, PiecePointers *unmatched);

// Call it at the start of each tick: it notes what has moved, and what has come to rest.
void obstacles_advance(Obstacles *obstacles, double now_s);

// Whether a piece has just been put somewhere, and may be about to count as at rest.
bool obstacles_are_settling(const Obstacles *obstacles);
// False too where there is no such part.
bool obstacles_part_is_at_rest(const Obstacles *obstacles, uint32_t id);

// ---- Rays ----

// Against the mesh, the parts and the boxes, but no door. A ray that starts in a box does not meet that box.
struct Rays *obstacles_rays(const Obstacles *obstacles);

// As in rays.h, but against everything: the mesh, the door leaves, the parts and the boxes.
bool obstacles_blocked(const Obstacles *obstacles, Vec3 from, Vec3 to, unsigned stops);
unsigned obstacles_blocked_fan(const Obstacles *obstacles, const RayFan *fan, unsigned stops);
// `door`, which may be null, gets the door that was hit, or NO_DOOR.
bool obstacles_first_hit(const Obstacles *obstacles, Vec3 from, Vec3 to, unsigned stops, RayHit *hit, int32_t *door);
// The face has no corners where the ray starts inside a leaf or a box.
bool obstacles_first_face(const Obstacles *obstacles, Vec3 from, Vec3 to, unsigned stops, RayFace *face);
// Whether the faces of that owner are all as they were at that revision.
bool obstacles_faces_stand(const Obstacles *obstacles, uint64_t owner, uint64_t revision);

// A door's whole frame, however far it is open, or a box.
typedef struct Obstacle {
    Box box;
    const Material *material;
    int32_t door; // or NO_DOOR
    float open;
    bool is_moving; // a box that has yet to come to rest
} Obstacle;

// Calls `visit` once for each door and box that the segment touches: the doors by number, and then the boxes by id.
typedef void ObstacleVisitor(void *context, const Obstacle *obstacle, Span inside);
void obstacles_along(const Obstacles *obstacles, Vec3 from, Vec3 to, ObstacleVisitor *visit, void *context);
