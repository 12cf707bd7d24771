// Which of a baked level's pieces are still there, and which pieces it lacks.
#include "base/id_map.h"
#include "level/live/state.h"

static const DoorLoss NO_LOSS = {.passed = {1, 1, 1}, .passes_air = true};

// For each of the baked pieces, the one that is at rest in its place, or null. Release the result with free().
static LivePiece **find_counterparts(const Obstacles *obstacles, const LevelDef *baked)
{
    LivePiece **counterparts = NEW_ARRAY(LivePiece *, baked->pieces.count);
    IdMap next_with_key = {0};
    for (uint32_t place = baked->pieces.count; place-- > 0;) {
        id_map_set(&next_with_key, baked->pieces.items[place].key, place);
    }
    for (uint32_t i = 0; i < obstacles->pieces.count; i++) {
        LivePiece *live = obstacles->pieces.items[i];
        uint32_t place = live->rest.is_at_rest ? id_map_get(&next_with_key, live->rest.piece.key) : NO_ID;
        // Pieces that are the same stand side by side in the list.
        if (place < baked->pieces.count && baked->pieces.items[place].key == live->rest.piece.key) {
            counterparts[place] = live;
            id_map_set(&next_with_key, live->rest.piece.key, place + 1);
        }
    }
    id_map_free(&next_with_key);
    return counterparts;
}

static void number_doors(const LevelDef *baked, LivePiece *const *counterparts, int32_t *numbers)
{
    for (uint32_t door = 0; door < baked->doors.count - baked->of_pieces.doors; door++) {
        numbers[door] = (int32_t)door;
    }
    for (uint32_t place = 0; place < baked->pieces.count; place++) {
        const Piece *piece = &baked->pieces.items[place];
        for (int32_t door = 0; door < (int32_t)piece_door_count(piece); door++) {
            numbers[piece->first_door + door] =
                counterparts[place] ? counterparts[place]->piece.first_door + door : NO_DOOR;
        }
    }
}

void obstacles_match_doors(const Obstacles *obstacles, const LevelDef *baked, int32_t *numbers)
{
    LivePiece **counterparts = find_counterparts(obstacles, baked);
    number_doors(baked, counterparts, numbers);
    free((void *)counterparts);
}

void obstacles_match_pieces(const Obstacles *obstacles, const LevelDef *baked, PiecePointers *unmatched)
{
    LivePiece **counterparts = find_counterparts(obstacles, baked);
    IdMap matched = {0};
    for (uint32_t place = 0; place < baked->pieces.count; place++) {
        if (counterparts[place]) {
            id_map_set(&matched, counterparts[place]->occupant.handle, place);
        } else {
            ARRAY_PUSH(unmatched, &baked->pieces.items[place]);
        }
    }
    for (uint32_t i = 0; i < obstacles->pieces.count; i++) {
        if (id_map_get(&matched, obstacles->pieces.items[i]->occupant.handle) == NO_ID) {
            ARRAY_PUSH(unmatched, &obstacles->pieces.items[i]->piece);
        }
    }
    id_map_free(&matched);
    free((void *)counterparts);
}

static void note_stale(Obstacles *obstacles, const Piece *piece)
{
    Box box = piece_box(piece);
    obstacles->stale = bounds_joined(obstacles->stale, box_bounds(&box));
}

static void link_door_losses(Obstacles *obstacles, LivePiece *const *counterparts)
{
    const LevelDef *baked = obstacles->level->def;
    int32_t numbers[LEVEL_MAX_DOORS] = {0};
    number_doors(baked, counterparts, numbers);
    obstacles->baked_doors.count = 0;
    for (const int32_t *number = numbers; number < numbers + baked->doors.count; number++) {
        ARRAY_PUSH(&obstacles->baked_doors, *number == NO_DOOR ? &NO_LOSS : &obstacles->doors.items[*number]->loss);
    }
}

void matching_refresh(Obstacles *obstacles)
{
    const Level *level = obstacles->level;
    LivePiece **counterparts = find_counterparts(obstacles, level->def);
    for (uint32_t i = 0; i < obstacles->pieces.count; i++) {
        obstacles->pieces.items[i]->is_baked = false;
    }
    obstacles->unbaked_count = obstacles->pieces.count;
    obstacles->stale = rays_share_own_mesh(level->rays, obstacles->own_rays) ? bounds_empty() : bounds_everywhere();
    for (uint32_t place = 0; place < level->def->pieces.count; place++) {
        if (counterparts[place]) {
            counterparts[place]->is_baked = true;
            obstacles->unbaked_count--;
        } else {
            note_stale(obstacles, &level->def->pieces.items[place]);
        }
    }
    link_door_losses(obstacles, counterparts);
    free((void *)counterparts);
    obstacles->matched_revision = obstacles->layout_revision;
    obstacles->revision++;
}

void matching_unbake(Obstacles *obstacles, LivePiece *live)
{
    if (!live->is_baked) {
        return;
    }
    live->is_baked = false;
    obstacles->unbaked_count++;
    note_stale(obstacles, &live->rest.piece);
    uint32_t door_count = piece_door_count(&live->piece);
    for (uint32_t first = 0; door_count > 0 && first < obstacles->baked_doors.count; first++) {
        if (obstacles->baked_doors.items[first] == &obstacles->doors.items[live->piece.first_door]->loss) {
            for (uint32_t door = 0; door < door_count; door++) {
                obstacles->baked_doors.items[first + door] = &NO_LOSS;
            }
        }
    }
}
