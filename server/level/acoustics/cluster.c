#include "level/acoustics/cluster.h"

#define CLOSE_M 0.3F

enum {
    MOST_PIECES_SEEN = 512 // in all rounds together: a whole level may have been put down at once
};

// In the frame of the box that it started from.
typedef struct Growth {
    const Route *route;
    Transform frame;
    Bounds bounds, reach;
    uint32_t seen_count;
} Growth;

static bool join(void *context, void *item)
{
    Growth *growth = context;
    const LivePiece *live = item;
    const Box *box = &live->occupant.obstacle.box;
    if (live->is_baked || (live->piece.part && route_count_ends_in(growth->route, box) > 0)) {
        return true;
    }
    Box local = *box;
    local.centre = transform_point_back(&growth->frame, box->centre);
    for (int axis = 0; axis < 3; axis++) {
        local.axes[axis] = transform_direction_back(&growth->frame, box->axes[axis]);
    }
    Bounds bounds = box_bounds(&local);
    growth->bounds = bounds_overlap(bounds, growth->reach) ? bounds_joined(growth->bounds, bounds) : growth->bounds;
    growth->seen_count++;
    return true;
}

bool cluster_grow(const Obstacles *obstacles, const Route *route, Box *box)
{
    Vec3 half = vec3(box->half_m[0], box->half_m[1], box->half_m[2]);
    Growth growth = {
        route, {box->centre, {box->axes[0], box->axes[1], box->axes[2]}}, .bounds = {vec3_scale(half, -1), half}};
    bool has_grown = false;
    // One that holds both ends is the level itself.
    while (growth.seen_count < MOST_PIECES_SEEN && route_count_ends_in(route, box) < 2) {
        Bounds before = bounds_grown(growth.bounds, CLOSE_M / 100);
        growth.reach = bounds_grown(growth.bounds, CLOSE_M);
        bounds_tree_within(&obstacles->piece_tree, bounds_grown(box_bounds(box), 2 * CLOSE_M), join, &growth);
        if (bounds_contain(before, growth.bounds)) {
            break;
        }
        Box local = box_from_bounds(growth.bounds);
        *box = transform_box(&growth.frame, &local);
        has_grown = true;
    }
    return has_grown;
}
