#include "inspector/stage.h"

#include "os/clock.h"

enum {
    FIRST_MOVING_ID = 1 << 16 // beyond those of any world's placements
};

void stage_lend(Stage *stage, bool is_lent)
{
    stage->is_lent = is_lent;
    while (!is_lent && stage->retired.count > 0) {
        RetiredLevel retired = stage->retired.items[--stage->retired.count];
        standing_world_destroy(retired.standing);
        plan_destroy(retired.plan);
    }
}

// A level that cannot be baked, as of a damaged recording, is shown as the world file has it.
static StandingWorld *build(const Stage *stage, const StageMoment *moment)
{
    StandingOptions options = {.earlier = stage->standing ? &stage->standing->level : moment->level};
    const LevelLayout *layout = moment->snapshot->tick ? &stage->resting.layout : NULL;
    StandingWorld *standing = standing_world_create(moment->world, moment->level, layout, &options, &(Error){0});
    return standing ? standing : standing_world_create(moment->world, moment->level, NULL, &options, &(Error){0});
}

bool stage_follow(Stage *stage, const StageMoment *moment)
{
    resting_follow(&stage->resting, moment->world, moment->snapshot, moment->tick_hz);
    uint64_t parts_key = level_layout_parts_key(&stage->resting.layout);
    uint64_t boxes_key = level_layout_boxes_key(&stage->resting.layout);
    // Before the first snapshot it has the world's parts, whose key is not known.
    parts_key = moment->snapshot->tick || moment->world->placed.count == 0 ? parts_key : 1;
    parts_key += moment->world->edited_key; // the plan shows the level's own mesh too
    double began_s = clock_steady_s();
    bool is_current = parts_key == stage->parts_key && boxes_key == stage->boxes_key;
    if (stage->standing && stage->standing->original == moment->world &&
        (is_current || (moment->may_lag && began_s < stage->next_bake_s))) {
        return false;
    }
    RetiredLevel retired = {stage->standing, parts_key == stage->parts_key ? NULL : stage->plan};
    stage->standing = build(stage, moment);
    stage->plan = retired.plan ? NULL : stage->plan;
    stage->parts_key = parts_key;
    stage->boxes_key = boxes_key;
    stage->next_bake_s = began_s + 3 * (clock_steady_s() - began_s);
    ARRAY_PUSH(&stage->retired, retired);
    stage_lend(stage, stage->is_lent);
    return true;
}

const Plan *stage_plan(Stage *stage)
{
    stage->plan = stage->plan ? stage->plan : plan_create(&stage->standing->def.level.mesh);
    return stage->plan;
}

static Piece piece_of(const StandingWorld *standing, const RecordedPlacement *placement)
{
    int32_t place = standing_world_place(standing, placement);
    Piece piece = {FIRST_MOVING_ID + (uint32_t)placement->id, placement->shape, part_pose_transform(&placement->pose),
                   .first_door = NO_DOOR};
    if (place != NO_NAME) {
        piece.id = FIRST_WORLD_PLACEMENT + (uint32_t)place;
        piece.first_door = (int32_t)standing->def.placed.items[place].first[PART_DOORS];
    }
    return piece;
}

static void arrange_doors(Stage *stage, const WorldSnapshot *snapshot, Obstacles *obstacles)
{
    standing_world_doors(stage->standing, snapshot, &stage->doors);
    for (uint32_t door = 0; door < world_own_count(&stage->standing->def, PART_DOORS); door++) {
        obstacles_set_door(obstacles, door, clamp_f(stage->doors.items[door].open, 0, 1));
    }
    for (const RecordedPlacement *each = snapshot->placements.items; each < END_OF(snapshot->placements); each++) {
        const Piece *piece =
            each->doors.count > 0 ? obstacles_part(obstacles, piece_of(stage->standing, each).id) : NULL;
        for (uint32_t i = 0; piece && i < each->doors.count; i++) {
            float open = snapshot->doors.items[each->doors.first + i].open;
            obstacles_set_door(obstacles, (uint32_t)piece->first_door + i, clamp_f(open, 0, 1));
        }
    }
}

void stage_arrange(Stage *stage, const WorldSnapshot *snapshot, Sandbox *sandbox)
{
    if (snapshot->tick == 0) {
        return;
    }
    PieceArray pieces = {0};
    stage->moving.count = 0;
    for (const RecordedPlacement *each = snapshot->placements.items; each < END_OF(snapshot->placements); each++) {
        Piece piece = piece_of(stage->standing, each);
        if (piece.part) {
            ARRAY_PUSH(&pieces, piece);
        }
        if (piece.part && piece.id >= FIRST_MOVING_ID) {
            ARRAY_PUSH(&stage->moving, piece_box(&piece));
        }
    }
    LevelLayout checked = {0};
    for (const RecordedBox *box = snapshot->boxes.items; box < END_OF(snapshot->boxes); box++) {
        level_layout_add_box(&checked, &stage->standing->def, box);
    }
    for (const RecordedBox *box = checked.boxes.items; box < END_OF(checked.boxes); box++) {
        ARRAY_PUSH(&pieces, piece_of_box((uint32_t)box->id, &box->box, (uint32_t)box->material));
    }
    sandbox_set_pieces(sandbox->obstacles, &pieces);
    arrange_doors(stage, snapshot, sandbox->obstacles);
    level_layout_free(&checked);
    ARRAY_FREE(&pieces);
}

void stage_free(Stage *stage)
{
    ARRAY_PUSH(&stage->retired, (RetiredLevel){stage->standing, stage->plan});
    stage_lend(stage, false);
    ARRAY_FREE(&stage->retired);
    ARRAY_FREE(&stage->doors);
    ARRAY_FREE(&stage->moving);
    resting_free(&stage->resting);
}
