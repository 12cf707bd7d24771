// Doorways are the anchors on the two sides of each door.
#include "level/acoustics/bake/draft.h"

#define FINEST_STEP_M 0.2F
#define MOST_STEPS_FROM_MIDDLE 16
#define THICKEST_WALL_M 1.0F
#define DEEPEST_FRAME_M 0.3F

enum {
    MOST_ALONG_A_SIDE = 8,
};

// The lintel or the sill where there is one, since a path can slip from there to either jamb. With `first` given, finds
// the edge that faces it across the opening.
static uint32_t find_frame_edge(const Draft *draft, uint32_t door, const Box *box, Vec3 doorway,
                                const DiffractionEdge *first)
{
    IdArray near = {0};
    spatial_hash_find(draft->edge_marks, doorway, DOORWAY_SPACING_M + EDGE_MARK_SPACING_M, &near);
    uint32_t best = NO_EDGE;
    float least_m = INFINITY;
    for (uint32_t i = 0; i < near.count; i++) {
        const DiffractionEdge *edge = &draft->edges.items[near.items[i]];
        Vec3 touch = edge_touch(edge, edge_view(edge, doorway), edge_view(edge, doorway));
        float distance_m = vec3_distance(touch, doorway) + DOORWAY_SPACING_M * fabsf(edge->along.y);
        bool frames = edge->of_door != 1 + door && box_distance_m(box, touch) < DEEPEST_FRAME_M &&
                      vec3_dot(edge->inward, vec3_sub(touch, doorway)) > 0;
        bool faces_first = !first || (fabsf(vec3_dot(edge->along, first->along)) > 0.9F &&
                                      fabsf(vec3_dot(edge->inward, first->inward)) < 0.5F &&
                                      vec3_dot(first->inward, vec3_sub(touch, doorway)) < 0);
        if (frames && faces_first && distance_m < least_m &&
            !rays_blocked(draft->level->rays, doorway, touch, STOPS_AIR)) {
            least_m = distance_m;
            best = near.items[i];
        }
    }
    ARRAY_FREE(&near);
    return best;
}

static void add_doorway(Draft *draft, uint32_t door, const Box *box, Vec3 at)
{
    uint32_t frame_edge = find_frame_edge(draft, door, box, at, NULL);
    if (frame_edge != NO_EDGE) {
        DiffractionEdge *edge = &draft->edges.items[frame_edge];
        edge->neighbours[EDGE_ACROSS_DOOR] = find_frame_edge(draft, door, box, at, edge);
    }
    ARRAY_PUSH(&draft->doorways, (Doorway){draft->nodes.count, (int32_t)door, .frame_edge = frame_edge});
    ARRAY_PUSH(&draft->nodes, (DraftNode){at, NO_EDGE, .tier = ANCHOR_TIERS - 1});
}

// As where a door's box reaches on into the wall beside it.
static bool looks_out_of_solid(const Draft *draft, Vec3 from, Vec3 outward)
{
    RayHit hit;
    Vec3 to = vec3_add_scaled(from, outward, THICKEST_WALL_M);
    return rays_first_hit(draft->level->rays, from, to, STOPS_AIR, &hit) && hit.from_behind;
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
    bool buried = true;
    for (int side = 0; side < 2; side++) {
        Vec3 outward = vec3_scale(box.axes[thin], side ? 1 : -1);
        Vec3 face = vec3_add_scaled(middle, outward, box.half_m[thin] + EDGE_CLEARANCE_M);
        sides[side] = vec3_add_scaled(face, outward, draft_room_m(draft, face, outward, 2 * EDGE_STANDOFF_M) / 2);
        buried = buried && looks_out_of_solid(draft, sides[side], outward);
    }
    if (buried || rays_blocked(draft->level->rays, sides[0], sides[1], STOPS_AIR)) {
        return false;
    }
    add_doorway(draft, door, &box, sides[0]);
    add_doorway(draft, door, &box, sides[1]);
    return true;
}

static uint32_t count_along(const DoorDef *door, int axis)
{
    return min_u32(MOST_ALONG_A_SIDE, 1 + (uint32_t)(2 * door->box.half_m[axis % 3] / DOORWAY_SPACING_M));
}

// Of the points on a grid over a cell of the door, tries the nearest to the middle first. A window may have a bar
// across it, and a door's box may be much larger than the hole in the wall.
static void place_in_cell(Draft *draft, uint32_t door, const float low[2], const float size[2])
{
    const DoorDef *def = &draft->level->def->doors.items[door];
    int reach[2];
    for (int i = 0; i < 2; i++) {
        float half_m = def->box.half_m[(door_thin_axis(def) + 1 + i) % 3] * size[i] / 2;
        reach[i] = (int)min_f(half_m / FINEST_STEP_M, MOST_STEPS_FROM_MIDDLE);
    }
    for (int ring = 0; ring <= reach[0] + reach[1]; ring++) {
        for (int x = -reach[0]; x <= reach[0]; x++) {
            for (int y = -reach[1]; y <= reach[1]; y++) {
                if (abs(x) + abs(y) == ring &&
                    add_pair(draft, door, low[0] + size[0] * (0.5F + (float)x / (float)(2 * reach[0] + 1)),
                             low[1] + size[1] * (0.5F + (float)y / (float)(2 * reach[1] + 1)))) {
                    return;
                }
            }
        }
    }
}

static void place_at_door(Draft *draft, uint32_t door)
{
    const DoorDef *def = &draft->level->def->doors.items[door];
    uint32_t columns = count_along(def, door_thin_axis(def) + 1);
    uint32_t rows = count_along(def, door_thin_axis(def) + 2);
    const float size[2] = {2 / (float)columns, 2 / (float)rows};
    for (uint32_t row = 0; row < rows; row++) {
        for (uint32_t column = 0; column < columns; column++) {
            place_in_cell(draft, door, (float[]){(float)column * size[0] - 1, (float)row * size[1] - 1}, size);
        }
    }
}

void draft_place_doorways(Draft *draft)
{
    for (uint32_t door = 0; door < draft->level->def->doors.count; door++) {
        place_at_door(draft, door);
    }
}
