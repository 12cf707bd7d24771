// Tells the pieces that move from those that are at rest, and keeps the recent poses of the first.
#include "level/live/ride.h"
#include "level/live/state.h"

#include <string.h>

// A piece that stays this near to where it was has not moved: a physics engine lets a body shiver.
#define JITTER_M 0.03F
// It is at rest when it has not changed at all for this long, or has only shivered for longer.
#define STILL_S 0.14
#define SHIVERING_S 0.5
// A game that moves something only a few times a second would have it baked at every pause. After some such short
// rests it has to wait them out.
#define SHORT_REST_S 0.75
// Where it has ended up within JITTER_M counts after this long, so that the level does not depend on how it got there.
#define FINAL_S 2.0

// Poses farther apart than this have a standstill between them, which ended shortly before the second.
#define LONGEST_STEP_S 0.25
#define FIRST_STEP_S 0.05
#define SHORTEST_STEP_S 0.02

enum {
    MOST_SHORT_RESTS = 3
};

// No point of it is farther from where it was.
static float stray_m(const Box *was, const Box *is)
{
    float most_m = vec3_distance(was->centre, is->centre);
    for (int axis = 0; axis < 3; axis++) {
        most_m +=
            vec3_distance(vec3_scale(was->axes[axis], was->half_m[axis]), vec3_scale(is->axes[axis], is->half_m[axis]));
    }
    return most_m;
}

void rest_note_change(Obstacles *obstacles, LivePiece *live)
{
    Rest *rest = &live->rest;
    rest->changed_s = obstacles->now_s;
    Box was = piece_box(&rest->piece);
    if (stray_m(&was, &live->occupant.obstacle.box) <= JITTER_M && rest->piece.material == live->piece.material) {
        return;
    }
    if (rest->is_at_rest) {
        double needed_s = rest->restless >= MOST_SHORT_RESTS ? 0 : SHORT_REST_S - STILL_S;
        rest->restless = obstacles->now_s - rest->strayed_s < needed_s ? rest->restless + 1 : 0;
        rest->is_at_rest = false;
        live->occupant.obstacle.is_moving = true;
        matching_unbake(obstacles, live);
        obstacles->layout_revision++;
    }
    rest->piece = live->piece;
    rest->strayed_s = obstacles->now_s;
    rest->strays++;
}

void rest_settle(Obstacles *obstacles, LivePiece *live)
{
    Rest *rest = &live->rest;
    rest->piece = live->piece;
    rest->piece.key = piece_key(&live->piece);
    rest->strayed_s = obstacles->now_s;
    rest->strays = 0;
    rest->is_at_rest = true;
    live->occupant.obstacle.is_moving = false;
    obstacles->layout_revision++;
}

static bool is_due_to_settle(const LivePiece *live, double now_s)
{
    const Rest *rest = &live->rest;
    if (rest->is_at_rest) {
        return now_s - rest->changed_s >= FINAL_S && !piece_has_same_pose(&rest->piece, &live->piece);
    }
    if (rest->restless >= MOST_SHORT_RESTS) {
        return now_s - rest->strayed_s >= SHORT_REST_S;
    }
    return now_s - rest->changed_s >= STILL_S || now_s - rest->strayed_s >= SHIVERING_S;
}

void rest_forget_trail(Obstacles *obstacles, LivePiece *live)
{
    if (live->trail_leaf) {
        bounds_tree_remove(&obstacles->trails, live->trail_leaf);
    }
    live->trail_leaf = 0;
    ARRAY_FREE(&live->trail);
    live->before = live->piece.transform;
}

// Round all that it has covered, and as far again ahead.
static Bounds bounds_of_trail(const LivePiece *live)
{
    const Box *box = &live->occupant.obstacle.box;
    Vec3 local = transform_point_back(&live->piece.transform, box->centre);
    Bounds centres = bounds_including(bounds_empty(), box->centre);
    for (const TimedPose *pose = live->trail.items; pose < END_OF(live->trail); pose++) {
        centres = bounds_including(centres, transform_point(&pose->transform, local));
    }
    Vec3 ahead = vec3_lerp(transform_point(&live->trail.items->transform, local), box->centre, 2);
    return bounds_grown(bounds_including(centres, ahead), vec3_distance(box->centre, box_corner(box, 0)));
}

static void extend_trail(Obstacles *obstacles, LivePiece *live)
{
    double now_s = obstacles->now_s;
    uint32_t count = live->trail.count;
    if (count == 0 || now_s - live->trail.items[count - 1].at_s > LONGEST_STEP_S) {
        ARRAY_PUSH(&live->trail, (TimedPose){now_s - FIRST_STEP_S, live->before});
    } else if (live->trail.items[count - 1].at_s - live->trail.items[count - 2].at_s < SHORTEST_STEP_S) {
        live->trail.count--;
    }
    ARRAY_PUSH(&live->trail, (TimedPose){now_s, live->piece.transform});

    TimedPose *poses = live->trail.items;
    uint32_t old = 0;
    while (poses[old + 1].at_s < now_s - TRAIL_S) {
        old++;
    }
    live->trail.count -= old;
    memmove(poses, poses + old, live->trail.count * sizeof *poses);
    if (live->trail_leaf) {
        bounds_tree_move(&obstacles->trails, live->trail_leaf, bounds_of_trail(live));
    } else {
        live->trail_leaf = bounds_tree_add(&obstacles->trails, bounds_of_trail(live), live);
    }
}

static void follow_motion(Obstacles *obstacles, LivePiece *live)
{
    const TimedPose *latest = live->trail.count > 0 ? END_OF(live->trail) - 1 : NULL;
    live->before = latest ? latest->transform : live->before;
    if (transform_equal(&live->before, &live->piece.transform)) {
        if (latest && obstacles->now_s - latest->at_s > TRAIL_S) {
            rest_forget_trail(obstacles, live);
        }
    } else if (vec3_distance(live->before.at, live->piece.transform.at) > TELEPORT_M) {
        rest_forget_trail(obstacles, live);
    } else {
        extend_trail(obstacles, live);
    }
}

void rest_restore(Obstacles *obstacles, LivePiece *live)
{
    Box was = piece_box(&live->rest.piece);
    if (stray_m(&was, &live->occupant.obstacle.box) > JITTER_M) {
        live->rest.piece = live->piece;
    }
    live->rest.piece.key = piece_key(&live->rest.piece);
    live->occupant.obstacle.is_moving = !live->rest.is_at_rest;

    bool is_in_order = live->trail.count > 1;
    for (uint32_t i = 1; i < live->trail.count; i++) {
        is_in_order &= live->trail.items[i].at_s - live->trail.items[i - 1].at_s > 1e-4;
    }
    if (is_in_order && END_OF(live->trail)[-1].at_s <= obstacles->now_s) {
        live->trail_leaf = bounds_tree_add(&obstacles->trails, bounds_of_trail(live), live);
    } else if (live->trail.count > 0) {
        rest_forget_trail(obstacles, live);
    }
}

void obstacles_advance(Obstacles *obstacles, double now_s)
{
    bool all_is_final = obstacles->now_s - obstacles->changed_s > FINAL_S;
    obstacles->now_s = now_s;
    for (uint32_t i = 0; i < obstacles->pieces.count && !all_is_final; i++) {
        LivePiece *live = obstacles->pieces.items[i];
        follow_motion(obstacles, live);
        if (is_due_to_settle(live, now_s)) {
            rest_settle(obstacles, live);
        }
    }
    if (obstacles->matched_revision != obstacles->layout_revision) {
        matching_refresh(obstacles);
    }
}

bool obstacles_are_settling(const Obstacles *obstacles)
{
    bool is_found = false;
    for (uint32_t i = 0; i < obstacles->pieces.count && !is_found; i++) {
        is_found = !obstacles->pieces.items[i]->rest.is_at_rest && !rest_is_under_way(obstacles->pieces.items[i]);
    }
    return is_found;
}

bool obstacles_part_is_at_rest(const Obstacles *obstacles, uint32_t id)
{
    const LivePiece *live = obstacles_find_piece(obstacles, occupant_handle(OCCUPANT_PART, id));
    return live && live->rest.is_at_rest;
}
