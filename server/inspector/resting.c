#include "inspector/resting.h"

#define REST_S 0.5
#define JUMP_S 2.0

#define BOX_HANDLE ((uint64_t)1 << 32)

static uint64_t ticks_between(uint64_t a, uint64_t b)
{
    return a > b ? a - b : b - a;
}

static bool note_piece(Resting *now, const Resting *before, uint64_t handle, const Piece *piece, uint32_t tick_hz)
{
    SeenPiece seen = {.key = piece_key(piece)};
    uint32_t place = id_map_get(&before->places, handle);
    if (place != NO_ID && (double)ticks_between(now->tick, before->tick) < JUMP_S * tick_hz) {
        seen.moved_tick = before->seen.items[place].key == seen.key ? before->seen.items[place].moved_tick : now->tick;
    }
    id_map_set(&now->places, handle, now->seen.count);
    ARRAY_PUSH(&now->seen, seen);
    return seen.moved_tick == 0 || (double)ticks_between(now->tick, seen.moved_tick) >= REST_S * tick_hz;
}

void resting_follow(Resting *resting, const WorldDef *world, const WorldSnapshot *snapshot, uint32_t tick_hz)
{
    Resting now = {.tick = snapshot->tick};
    for (const RecordedPlacement *each = snapshot->placements.items; each < END_OF(snapshot->placements); each++) {
        // Another part under the same id is new, and has not moved.
        uint64_t handle = (uint32_t)each->id + ((each->shape ? each->shape->key : 0) << 33);
        Piece piece = {.part = each->shape, .transform = part_pose_transform(&each->pose)};
        if (note_piece(&now, resting, handle, &piece, tick_hz)) {
            ARRAY_PUSH(&now.layout.placements, *each);
        }
    }
    for (const RecordedBox *box = snapshot->boxes.items; box < END_OF(snapshot->boxes); box++) {
        Piece piece = piece_of_box((uint32_t)box->id, &box->box, (uint32_t)box->material);
        if (note_piece(&now, resting, BOX_HANDLE | piece.id, &piece, tick_hz)) {
            level_layout_add_box(&now.layout, world, box);
        }
    }
    resting_free(resting);
    *resting = now;
}

void resting_free(Resting *resting)
{
    id_map_free(&resting->places);
    ARRAY_FREE(&resting->seen);
    level_layout_free(&resting->layout);
}
