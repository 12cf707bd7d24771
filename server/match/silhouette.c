#include "match/silhouette.h"

#define ARMS_M 0.1F   // beyond the shoulders
#define SOLES_M 0.02F // clear of the floor
#define LIMB_M 0.15F  // round each point of a posture
#define LEAST_TRAVEL_M 0.02F
// A door's faces are tested this far in front of the leaf, and this far within the frame.
#define DOOR_CLEARANCE_M 0.02F
#define THICK_DOOR_M 0.3F

// A body is an upright cylinder. One that lies is drawn out along the floor, by `along` to either side.
typedef struct BodyCylinder {
    Vec3 base, up, along;
    float radius_m;
} BodyCylinder;

static BodyCylinder trunk_of(const Actor *actor)
{
    float height_m = actor_height_m(actor);
    float soles_m = min_f(SOLES_M, height_m / 4);
    BodyCylinder trunk = {vec3_raised(actor->at, soles_m), vec3(0, height_m - soles_m, 0),
                          .radius_m = (actor->prop ? actor->prop->size_m : actor->traits->body.width_m) / 2 + ARMS_M};
    if (actor_is_lying(actor)) {
        float beyond_m = max_f(actor->traits->body.height_m / 2 - trunk.radius_m, 0);
        trunk.along = vec3_scale(vec3_unit_or(vec3_flat(actor->facing), vec3(0, 0, 1)), beyond_m);
    }
    return trunk;
}

Upright silhouette_bounds(const Actor *actor)
{
    BodyCylinder trunk = trunk_of(actor);
    Vec3 corner = vec3(vec3_length(trunk.along) + trunk.radius_m, 0, trunk.radius_m);
    // One that lies does not turn to the eye.
    float half_width_m = vec3_length_squared(trunk.along) > 0 ? vec3_length(corner) : trunk.radius_m;
    Upright bounds = {vec3_add_scaled(trunk.base, trunk.up, 0.5F), half_width_m, trunk.up.y / 2};
    if (actor->has_posture) {
        Vec3 points[BODY_POINT_COUNT];
        actor_outline(actor, actor->at, points);
        for (BodyPoint point = 0; point < BODY_POINT_COUNT; point++) {
            Vec3 offset = vec3_sub(points[point], bounds.centre);
            bounds.half_width_m = max_f(bounds.half_width_m, vec3_length(vec3_flat(offset)) + LIMB_M);
            bounds.half_height_m = max_f(bounds.half_height_m, fabsf(offset.y) + LIMB_M);
        }
    }
    return bounds;
}

Upright silhouette_door_bounds(const DoorDef *door)
{
    Bounds bounds = box_bounds(&door->box);
    Vec3 half = vec3_sub(bounds.max, door->box.centre);
    return (Upright){door->box.centre, vec3_length(vec3_flat(half)) + DOOR_CLEARANCE_M, half.y + DOOR_CLEARANCE_M};
}

// From `middle` by `half` to either side, and by `side` from there.
static void add_quad(Silhouette *silhouette, Vec3 middle, Vec3 half, Vec3 side)
{
    Vec3 one = vec3_sub(middle, half);
    Vec3 other = vec3_add(middle, half);
    Polygon *quad = &silhouette->polygons[silhouette->count++];
    quad->count = 4;
    quad->corners[0] = one;
    quad->corners[1] = other;
    quad->corners[2] = vec3_add(other, side);
    quad->corners[3] = vec3_add(one, side);
}

static Vec3 level_normal(Vec3 line)
{
    return vec3_unit_or(vec3_cross(vec3(0, 1, 0), line), vec3(1, 0, 0));
}

// Sections through the trunk's axis: they hide behind no wall that the body itself is in front of.
static void add_sections(Silhouette *silhouette, const BodyCylinder *trunk, Vec3 base, Vec3 across)
{
    Vec3 half = vec3_scale(across, trunk->radius_m);
    add_quad(silhouette, vec3_add(base, trunk->along), half, trunk->up);
    if (vec3_length_squared(trunk->along) > 0) {
        add_quad(silhouette, vec3_sub(base, trunk->along), half, trunk->up);
        add_quad(silhouette, base, trunk->along, trunk->up);
    }
}

// For an eye that is above or below.
static void add_top_and_bottom(Silhouette *silhouette, const BodyCylinder *trunk, Vec3 across)
{
    Vec3 ahead = vec3_unit_or(trunk->along, level_normal(across));
    Vec3 length = vec3_scale(vec3_add_scaled(trunk->along, ahead, trunk->radius_m), 2);
    Vec3 back = vec3_add_scaled(trunk->base, length, -0.5F);
    Vec3 half = vec3_scale(level_normal(ahead), trunk->radius_m);
    add_quad(silhouette, back, half, length);
    add_quad(silhouette, vec3_add(back, trunk->up), half, length);
}

// A posture only adds to the trunk, or a player could claim to be all behind a corner.
static void add_posture(Silhouette *silhouette, const Actor *actor, Vec3 eye, Vec3 across)
{
    Vec3 points[BODY_POINT_COUNT];
    actor_outline(actor, eye, points);
    for (BodyPoint point = 0; point < BODY_POINT_COUNT; point++) {
        add_quad(silhouette, vec3_raised(points[point], -LIMB_M), vec3_scale(across, LIMB_M), vec3(0, 2 * LIMB_M, 0));
    }
}

void silhouette_of_actor(Silhouette *silhouette, const Actor *actor, Vec3 travel, Vec3 eye)
{
    BodyCylinder trunk = trunk_of(actor);
    Vec3 across = level_normal(vec3_sub(actor->at, eye));
    silhouette->count = 0;
    silhouette->has_anchor = true;
    silhouette->anchor = vec3_add_scaled(trunk.base, trunk.up, 0.5F);
    add_sections(silhouette, &trunk, trunk.base, across);
    add_top_and_bottom(silhouette, &trunk, across);
    if (vec3_length_squared(travel) > square_f(LEAST_TRAVEL_M)) {
        add_sections(silhouette, &trunk, vec3_add(trunk.base, travel), across);
        add_quad(silhouette, vec3_add_scaled(trunk.base, travel, 0.5F), vec3_scale(travel, 0.5F), trunk.up);
    }
    if (actor->has_posture) {
        add_posture(silhouette, actor, eye, across);
    }
}

// The edges of a leaf are left out: they touch the frame, and in front of them is the inside of a wall.
void silhouette_of_door(Silhouette *silhouette, const DoorDef *door, Vec3 eye)
{
    int thin = door_thin_axis(door);
    silhouette->count = 0;
    silhouette->has_anchor = false;
    for (int axis = 0; axis < 3; axis++) {
        Box box = door->box;
        float offset_m = vec3_dot(vec3_sub(eye, box.centre), box.axes[axis]);
        if (axis != thin && (2 * box.half_m[thin] < THICK_DOOR_M || fabsf(offset_m) < box.half_m[axis])) {
            continue;
        }
        for (int other = 0; other < 3; other++) {
            box.half_m[other] = max_f(box.half_m[other] + (other == axis ? 1 : -1) * DOOR_CLEARANCE_M, 0);
        }
        Polygon *face = &silhouette->polygons[silhouette->count++];
        face->count = 4;
        box_face(&box, vec3_scale(box.axes[axis], copysignf(1, offset_m)), face->corners);
    }
}
