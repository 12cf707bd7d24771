// Pieces come, move and go.
#include "level/live/state.h"

#include <string.h>

// Where the piece is, or would go.
static uint32_t place_of(const Obstacles *obstacles, OccupantHandle handle)
{
    uint32_t low = 0;
    for (uint32_t high = obstacles->pieces.count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (obstacles->pieces.items[middle]->occupant.handle < handle) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

LivePiece *obstacles_find_piece(const Obstacles *obstacles, OccupantHandle handle)
{
    uint32_t place = place_of(obstacles, handle);
    LivePiece *live = place < obstacles->pieces.count ? obstacles->pieces.items[place] : NULL;
    return live && live->occupant.handle == handle ? live : NULL;
}

static uint32_t part_triangle_count(const Piece *piece)
{
    return piece->part ? piece->part->def.mesh.triangles.count : 0;
}

static LevelSurface with_part(LevelSurface sum, const Piece *piece, int times)
{
    return piece->part ? level_surface_with(sum, piece_surface(piece), times) : sum;
}

// Returns its bounds.
static Bounds take_pose(Obstacles *obstacles, LivePiece *live, const Piece *piece)
{
    obstacles->part_surface = with_part(with_part(obstacles->part_surface, &live->piece, -1), piece, 1);
    live->piece = *piece;
    Obstacle *obstacle = &live->occupant.obstacle;
    obstacle->box = piece_box(piece);
    obstacle->material = piece->part ? NULL : &obstacles->level->def->materials.items[piece->material];
    Bounds bounds = box_bounds(&obstacle->box);
    obstacles->extent = piece->part ? bounds_joined(obstacles->extent, bounds) : obstacles->extent;
    obstacles->changed_s = obstacles->now_s;
    live->occupant.revision = ++obstacles->revision;
    return bounds;
}

static LivePiece *add_piece(Obstacles *obstacles, const Piece *piece)
{
    LivePiece *live = NEW(LivePiece);
    live->occupant = (Occupant){occupant_handle(piece->part ? OCCUPANT_PART : OCCUPANT_BOX, piece->id),
                                .obstacle = {.door = NO_DOOR, .is_moving = true}};
    live->occupant.leaf = bounds_tree_add(&obstacles->piece_tree, take_pose(obstacles, live, piece), live);
    live->rest = (Rest){*piece, .changed_s = obstacles->now_s, .strayed_s = obstacles->now_s};
    live->before = piece->transform;
    part_retain(piece->part);
    for (uint32_t door = 0; door < piece_door_count(piece); door++) {
        DoorDef def = piece_door(piece, door);
        live_doors_add(obstacles, (uint32_t)piece->first_door + door, &def, live);
    }

    uint32_t place = place_of(obstacles, live->occupant.handle);
    ARRAY_PUSH(&obstacles->pieces, live);
    LivePiece **slot = &obstacles->pieces.items[place];
    memmove((void *)(slot + 1), (void *)slot, (obstacles->pieces.count - 1 - place) * sizeof *slot);
    *slot = live;
    obstacles->box_count += !piece->part;
    obstacles->part_triangle_count += part_triangle_count(piece);
    obstacles->unbaked_count++;
    obstacles->layout_revision++;
    return live;
}

static void move_piece(Obstacles *obstacles, LivePiece *live, const Piece *piece)
{
    if (piece_has_same_pose(&live->piece, piece)) {
        return;
    }
    bounds_tree_move(&obstacles->piece_tree, live->occupant.leaf, take_pose(obstacles, live, piece));
    for (uint32_t door = 0; door < piece_door_count(piece); door++) {
        DoorDef def = piece_door(piece, door);
        live_doors_move(obstacles, (uint32_t)piece->first_door + door, &def);
    }
    rest_note_change(obstacles, live);
}

static void free_piece(LivePiece *live)
{
    obstacles_destroy(live->interior);
    part_release(live->piece.part);
    ARRAY_FREE(&live->trail);
    free(live);
}

static bool remove_piece(Obstacles *obstacles, LivePiece *live)
{
    if (!live) {
        return false;
    }
    matching_unbake(obstacles, live);
    rest_forget_trail(obstacles, live);
    for (uint32_t door = 0; door < piece_door_count(&live->piece); door++) {
        live_doors_remove(obstacles, (uint32_t)live->piece.first_door + door);
    }
    bounds_tree_remove(&obstacles->piece_tree, live->occupant.leaf);
    uint32_t place = place_of(obstacles, live->occupant.handle);
    LivePiece **slot = &obstacles->pieces.items[place];
    memmove((void *)slot, (void *)(slot + 1), (--obstacles->pieces.count - place) * sizeof *slot);
    obstacles->box_count -= !live->piece.part;
    obstacles->part_surface = with_part(obstacles->part_surface, &live->piece, -1);
    obstacles->part_triangle_count -= part_triangle_count(&live->piece);
    obstacles->unbaked_count--;
    obstacles->layout_revision++;
    obstacles->revision++;
    free_piece(live);
    return true;
}

Obstacles *obstacles_create(const Level *level)
{
    Obstacles *obstacles = NEW(Obstacles);
    *obstacles = (Obstacles){level, level_without_pieces(level->def), level->rays, .extent = bounds_everywhere()};
    queries_create_rays(obstacles);
    for (uint32_t door = 0; door < obstacles->own.doors.count; door++) {
        live_doors_add(obstacles, door, &obstacles->own.doors.items[door], NULL);
    }
    for (const Piece *piece = level->def->pieces.items; piece < END_OF(level->def->pieces); piece++) {
        rest_settle(obstacles, add_piece(obstacles, piece));
    }
    matching_refresh(obstacles);
    obstacles->revision = 0;
    return obstacles;
}

void obstacles_destroy(Obstacles *obstacles)
{
    if (!obstacles) {
        return;
    }
    for (uint32_t i = 0; i < obstacles->pieces.count; i++) {
        free_piece(obstacles->pieces.items[i]);
    }
    for (uint32_t i = 0; i < obstacles->doors.count; i++) {
        free(obstacles->doors.items[i]);
    }
    rays_destroy(obstacles->mesh_rays);
    rays_destroy(obstacles->solid_rays);
    rays_destroy(obstacles->remaining_rays);
    bounds_tree_free(&obstacles->door_tree);
    bounds_tree_free(&obstacles->piece_tree);
    bounds_tree_free(&obstacles->trails);
    ARRAY_FREE(&obstacles->pieces);
    ARRAY_FREE(&obstacles->doors);
    ARRAY_FREE(&obstacles->baked_doors);
    free(obstacles);
}

const Level *obstacles_level(const Obstacles *obstacles)
{
    return obstacles->level;
}

uint64_t obstacles_revision(const Obstacles *obstacles)
{
    return obstacles->revision;
}

uint64_t obstacles_layout_revision(const Obstacles *obstacles)
{
    return obstacles->layout_revision;
}

uint32_t obstacles_box_count(const Obstacles *obstacles)
{
    return obstacles->box_count;
}

AddedBox obstacles_box(const Obstacles *obstacles, uint32_t place)
{
    const LivePiece *live = obstacles->pieces.items[place];
    return (AddedBox){live->piece.id, live->occupant.obstacle.box, live->piece.material};
}

bool obstacles_set_box(Obstacles *obstacles, uint32_t id, const Box *box, uint32_t material)
{
    Piece piece = piece_of_box(id, box, material);
    LivePiece *live = obstacles_find_piece(obstacles, occupant_handle(OCCUPANT_BOX, id));
    if (live) {
        move_piece(obstacles, live, &piece);
        return true;
    }
    return obstacles->box_count < OBSTACLES_MAX_BOXES && add_piece(obstacles, &piece);
}

bool obstacles_remove_box(Obstacles *obstacles, uint32_t id)
{
    return remove_piece(obstacles, obstacles_find_piece(obstacles, occupant_handle(OCCUPANT_BOX, id)));
}

uint32_t obstacles_part_count(const Obstacles *obstacles)
{
    return obstacles->pieces.count - obstacles->box_count;
}

const Piece *obstacles_part_at(const Obstacles *obstacles, uint32_t place)
{
    return &obstacles->pieces.items[obstacles->box_count + place]->piece;
}

const Piece *obstacles_part(const Obstacles *obstacles, uint32_t id)
{
    const LivePiece *live = obstacles_find_piece(obstacles, occupant_handle(OCCUPANT_PART, id));
    return live ? &live->piece : NULL;
}

bool obstacles_has_ground(const Obstacles *obstacles)
{
    return obstacles->own.mesh.triangles.count + obstacles->part_triangle_count > 0;
}

// Of the level's own geometry and its parts.
static Bounds extent_without(Obstacles *obstacles, const LivePiece *leaving)
{
    Bounds extent = rays_own_bounds(obstacles->own_rays);
    for (uint32_t i = obstacles->box_count; i < obstacles->pieces.count; i++) {
        const LivePiece *live = obstacles->pieces.items[i];
        extent = live == leaving ? extent : bounds_joined(extent, box_bounds(&live->occupant.obstacle.box));
    }
    obstacles->extent = leaving ? bounds_joined(extent, box_bounds(&leaving->occupant.obstacle.box)) : extent;
    return extent;
}

static bool has_room_for(Obstacles *obstacles, const Piece *piece, const LivePiece *leaving, Error *error)
{
    if (!leaving && obstacles_part_count(obstacles) == LEVEL_MAX_PLACED_PARTS) {
        return FAIL_FULL(error, "there are already %d placed parts", LEVEL_MAX_PLACED_PARTS);
    }
    LevelSurface surface = level_surface_with(rays_own_surface(obstacles->own_rays), obstacles->part_surface, 1);
    if (!level_surface_fits(with_part(leaving ? with_part(surface, &leaving->piece, -1) : surface, piece, 1), error)) {
        error_prefix(error, "the level would be too large: ");
        return false;
    }
    uint64_t triangle_count = obstacles->own.mesh.triangles.count + obstacles->part_triangle_count +
                              part_triangle_count(piece) - (leaving ? part_triangle_count(&leaving->piece) : 0);
    Box box = piece_box(piece);
    Bounds bounds = box_bounds(&box);
    return level_fits(triangle_count, piece_door_count(piece), bounds_joined(bounds, obstacles->extent), &(Error){0}) ||
           level_fits(triangle_count, piece_door_count(piece),
                      bounds_joined(bounds, extent_without(obstacles, leaving)), error);
}

bool obstacles_place_part(Obstacles *obstacles, const Piece *piece, Error *error)
{
    LivePiece *live = obstacles_find_piece(obstacles, occupant_handle(OCCUPANT_PART, piece->id));
    if (!has_room_for(obstacles, piece, live, error)) {
        return false;
    }
    Piece placed = {piece->id, piece->part, .transform = piece->transform};
    if (live && live->piece.part == piece->part) {
        placed.first_door = live->piece.first_door;
        move_piece(obstacles, live, &placed);
        return true;
    }
    placed.first_door = live_doors_find_room(obstacles, piece->first_door, piece_door_count(piece), live);
    if (placed.first_door == NO_DOOR) {
        return FAIL_FULL(error, "there is no room for %u more doors among the %d that a level may have",
                         piece_door_count(piece), LEVEL_MAX_DOORS);
    }
    remove_piece(obstacles, live);
    add_piece(obstacles, &placed);
    return true;
}

bool obstacles_remove_part(Obstacles *obstacles, uint32_t id)
{
    return remove_piece(obstacles, obstacles_find_piece(obstacles, occupant_handle(OCCUPANT_PART, id)));
}
