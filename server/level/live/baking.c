#include "level/live/baking.h"

#include "base/random.h"
#include "level/live/state.h"

void pieces_add(PieceArray *pieces, const Piece *piece)
{
    part_retain(piece->part);
    ARRAY_PUSH(pieces, *piece);
}

void pieces_free(PieceArray *pieces)
{
    for (const Piece *piece = pieces->items; piece < END_OF(*pieces); piece++) {
        part_release(piece->part);
    }
    ARRAY_FREE(pieces);
}

uint64_t obstacles_resting_key(const Obstacles *obstacles)
{
    uint64_t key = 0;
    for (uint32_t i = 0; i < obstacles->pieces.count; i++) {
        const Rest *rest = &obstacles->pieces.items[i]->rest;
        key += rest->is_at_rest ? hash_u64(rest->piece.key) : 0;
    }
    return key;
}

uint64_t level_pieces_key(const LevelDef *def)
{
    uint64_t key = 0;
    for (const Piece *piece = def->pieces.items; piece < END_OF(def->pieces); piece++) {
        key += hash_u64(piece->key);
    }
    return key;
}

void obstacles_list_resting(const Obstacles *obstacles, PieceArray *pieces)
{
    for (uint32_t i = 0; i < obstacles->pieces.count; i++) {
        const Rest *rest = &obstacles->pieces.items[i]->rest;
        if (rest->is_at_rest) {
            pieces_add(pieces, &rest->piece);
        }
    }
}

uint64_t obstacles_settling_key(const Obstacles *obstacles)
{
    uint64_t key = 0;
    for (uint32_t i = 0; i < obstacles->pieces.count && obstacles->unbaked_count > 0; i++) {
        const LivePiece *live = obstacles->pieces.items[i];
        key += rest_is_likely(live) ? hash_u64(piece_key(&live->piece)) : 0;
    }
    return key;
}

void obstacles_list_settling(const Obstacles *obstacles, PieceArray *pieces)
{
    for (uint32_t i = 0; i < obstacles->pieces.count; i++) {
        const LivePiece *live = obstacles->pieces.items[i];
        if (rest_is_likely(live)) {
            pieces_add(pieces, &live->piece);
            END_OF(*pieces)[-1].key = piece_key(&live->piece);
        }
    }
}

void obstacles_level_changed(Obstacles *obstacles)
{
    matching_refresh(obstacles);
}

void obstacles_set_own(Obstacles *obstacles, const LevelDef *own, const Rays *rays)
{
    obstacles->own = *own;
    obstacles->own_rays = rays;
    obstacles->extent = bounds_everywhere();
    queries_create_rays(obstacles);
    for (uint32_t door = 0; door < own->doors.count; door++) {
        live_doors_move(obstacles, door, &own->doors.items[door]);
    }
    obstacles_touch(obstacles);
    matching_refresh(obstacles);
}

void baking_fit_interior(Obstacles *obstacles, LivePiece *live, Interior interior)
{
    live->interior = obstacles_create(interior.level);
    live->interior_serial = interior.serial;
    for (uint32_t door = 0; door < piece_door_count(&live->piece); door++) {
        obstacles_set_door(live->interior, door,
                           obstacles_door_open(obstacles, (uint32_t)live->piece.first_door + door));
    }
    live->interior->revision = ++obstacles->revision;
}

void obstacles_fit_interiors(Obstacles *obstacles, Interior (*find)(void *context, LevelPart *part), void *context)
{
    for (uint32_t i = obstacles->box_count; i < obstacles->pieces.count && obstacles->unbaked_count > 0; i++) {
        LivePiece *live = obstacles->pieces.items[i];
        // One that strays only once has been put somewhere else.
        Interior interior = !live->interior && live->rest.strays > 1 ? find(context, live->piece.part) : (Interior){0};
        if (interior.level) {
            baking_fit_interior(obstacles, live, interior);
        }
    }
}

bool obstacles_uses_interior(const Obstacles *obstacles, uint64_t serial)
{
    bool uses = false;
    for (uint32_t i = obstacles->box_count; i < obstacles->pieces.count; i++) {
        uses |= obstacles->pieces.items[i]->interior_serial == serial;
    }
    return uses;
}

void obstacles_drop_interiors(Obstacles *obstacles)
{
    for (uint32_t i = obstacles->box_count; i < obstacles->pieces.count; i++) {
        LivePiece *live = obstacles->pieces.items[i];
        obstacles_destroy(live->interior);
        live->interior = NULL;
        live->interior_serial = 0;
    }
    obstacles->revision++;
}
