// Doorways are the anchors on the two sides of each door, and passages are the distances between those of a region.
// Together they make the small graph in which the propagator looks for routes through doors.
#include "level/acoustics/bake/draft.h"

#include "base/heap.h"
#include "level/acoustics/propagation.h"

#define DOORWAY_SPACING_M 3.0F
#define DEEPEST_FRAME_M 0.3F

enum {
    MOST_ALONG_A_SIDE = 8,
    MOST_PASSAGES_EACH = 192,
};

// The lintel or the sill where there is one, since a path can slip from there to either jamb.
static uint32_t find_frame_edge(const Draft *draft, const Box *door, Vec3 doorway)
{
    IdArray near = {0};
    spatial_hash_find(draft->edge_marks, doorway, DOORWAY_SPACING_M + EDGE_MARK_SPACING_M, &near);
    uint32_t best = NO_EDGE;
    float least_m = INFINITY;
    for (uint32_t i = 0; i < near.count; i++) {
        const Edge *edge = &draft->edges.items[near.items[i]];
        Vec3 touch = edge_touch(edge, edge_view(edge, doorway), edge_view(edge, doorway));
        float distance_m = vec3_distance(touch, doorway) + DOORWAY_SPACING_M * fabsf(edge->along.y);
        bool frames = vec3_distance(touch, box_nearest_point(door, touch)) < DEEPEST_FRAME_M &&
                      vec3_dot(edge->inward, vec3_sub(touch, door->centre)) > 0;
        if (frames && distance_m < least_m && !rays_blocked(draft->level->rays, doorway, touch, STOPS_AIR)) {
            least_m = distance_m;
            best = near.items[i];
        }
    }
    ARRAY_FREE(&near);
    return best;
}

// `across` and `up` run from -1 to 1 over the door's face.
static bool add_pair(Draft *draft, uint32_t door, float across, float up)
{
    const DoorDef *def = &draft->level->def->doors.items[door];
    Box box = door_sealed_box(def);
    int thin = door_thin_axis(def);
    Vec3 middle = vec3_add_scaled(box.centre, box.axes[(thin + 1) % 3], across * box.half_m[(thin + 1) % 3]);
    middle = vec3_add_scaled(middle, box.axes[(thin + 2) % 3], up * box.half_m[(thin + 2) % 3]);
    Vec3 sides[2];
    for (int side = 0; side < 2; side++) {
        Vec3 outward = vec3_scale(box.axes[thin], side ? 1 : -1);
        Vec3 face = vec3_add_scaled(middle, outward, box.half_m[thin] + EDGE_CLEARANCE_M);
        sides[side] = vec3_add_scaled(face, outward, draft_room_m(draft, face, outward, 2 * EDGE_STANDOFF_M) / 2);
    }
    if (rays_blocked(draft->level->rays, sides[0], sides[1], STOPS_AIR)) {
        return false;
    }
    for (int side = 0; side < 2; side++) {
        ARRAY_PUSH(&draft->doorways, (Doorway){draft->nodes.count, door, find_frame_edge(draft, &box, sides[side]), 0});
        ARRAY_PUSH(&draft->nodes, (DraftNode){sides[side], NO_EDGE, ANCHOR_TIERS - 1});
    }
    return true;
}

static uint32_t count_along(const DoorDef *door, int axis)
{
    return min_u32(MOST_ALONG_A_SIDE, 1 + (uint32_t)(2 * door->box.half_m[axis % 3] / DOORWAY_SPACING_M));
}

static void place_at_door(Draft *draft, uint32_t door)
{
    // The middle of a cell, and then elsewhere in it: a window may have a bar across it.
    static const float TRIES[][2] = {{0.5F, 0.5F},  {0.3F, 0.7F},  {0.7F, 0.3F},  {0.15F, 0.15F}, {0.85F, 0.85F},
                                     {0.15F, 0.5F}, {0.85F, 0.5F}, {0.5F, 0.15F}, {0.5F, 0.85F}};
    const DoorDef *def = &draft->level->def->doors.items[door];
    uint32_t columns = count_along(def, door_thin_axis(def) + 1);
    uint32_t rows = count_along(def, door_thin_axis(def) + 2);
    for (uint32_t cell = 0; cell < columns * rows; cell++) {
        uint32_t row = cell / columns;
        bool placed = false;
        for (size_t i = 0; i < COUNT_OF(TRIES) && !placed; i++) {
            placed = add_pair(draft, door, 2 * ((float)(cell % columns) + TRIES[i][0]) / (float)columns - 1,
                              2 * ((float)row + TRIES[i][1]) / (float)rows - 1);
        }
    }
}

void draft_place_doorways(Draft *draft)
{
    for (uint32_t door = 0; door < draft->level->def->doors.count; door++) {
        place_at_door(draft, door);
    }
}

static float distance_between_m(const DraftLabel *a, const DraftLabel *b)
{
    float least_m = INFINITY;
    for (uint32_t i = 0, j = 0; i < a->count && j < b->count;) {
        uint32_t a_hub = a->items[i].hub;
        uint32_t b_hub = b->items[j].hub;
        if (a_hub == b_hub) {
            least_m = min_f(least_m, a->items[i].length_m + b->items[j].length_m);
        }
        i += a_hub <= b_hub;
        j += b_hub <= a_hub;
    }
    return least_m;
}

static void add_passages_from(Draft *draft, const Doorway *from, Heap *nearest)
{
    nearest->count = 0;
    for (uint32_t i = 0; i < draft->doorways.count; i++) {
        const Doorway *to = &draft->doorways.items[i];
        if (to->door == from->door || vec3_distance(draft->nodes.items[from->node].at,
                                                    draft->nodes.items[to->node].at) > PROPAGATION_MAX_RANGE_M) {
            continue;
        }
        float length_m = distance_between_m(&draft->labels[from->node], &draft->labels[to->node]);
        if (length_m <= PROPAGATION_MAX_RANGE_M) {
            heap_push(nearest, i, length_m);
        }
    }
    for (uint32_t count = 0; count < MOST_PASSAGES_EACH && nearest->count > 0; count++) {
        HeapItem item = heap_pop(nearest);
        ARRAY_PUSH(&draft->passages, (Passage){item.id, item.cost});
    }
}

void draft_find_passages(Draft *draft)
{
    Heap nearest = {0};
    for (uint32_t i = 0; i < draft->doorways.count; i++) {
        draft->doorways.items[i].first_passage = draft->passages.count;
        add_passages_from(draft, &draft->doorways.items[i], &nearest);
    }
    ARRAY_FREE(&nearest);
}
