// The shape of an actor.
#include "sim/state.h"

#define STRAY_M 2.0F

// Shares of the height.
#define SHOULDER_SHARE 0.76F
#define LEGS_SHARE 0.3F

Vec3 actor_gaze(const Actor *actor)
{
    return actor->has_posture ? vec3_unit_or(actor->posture.gaze, actor->facing) : actor->facing;
}

EyeFrame actor_frame(const Actor *actor)
{
    Vec3 ahead = actor_gaze(actor);
    Vec3 left = vec3_unit_or(vec3_cross(vec3(0, 1, 0), ahead), vec3(1, 0, 0));
    return (EyeFrame){actor_eye(actor), left, vec3_cross(ahead, left), ahead};
}

void actor_outline(const Actor *actor, Vec3 seen_from, Vec3 points[BODY_POINT_COUNT])
{
    const Posture *given = &actor->posture;
    Vec3 at = actor->at;
    float height_m = actor_height_m(actor);
    float width_m = actor->prop ? actor->prop->size_m : actor->traits->body.width_m;
    // The shoulders lie across the line of sight, so turning sideways hides nobody behind a pole.
    Vec3 across = vec3_unit_or(vec3(at.z - seen_from.z, 0, seen_from.x - at.x), vec3(1, 0, 0));
    Vec3 shoulders = vec3_raised(at, SHOULDER_SHARE * height_m);
    float lying_m = actor_is_lying(actor) ? 0.35F * actor->traits->body.height_m : 0;
    Vec3 along = vec3_scale(vec3_flat(actor->facing), lying_m);

    Vec3 head = actor_part_or(actor, &given->eye, vec3_add(vec3_raised(at, ACTOR_EYE_SHARE * height_m), along));
    points[BODY_CHEST] = actor_chest(actor);
    points[BODY_HEAD] = actor_part_or(actor, &given->head, head);
    points[BODY_LEFT] = actor_part_or(actor, &given->left, vec3_add_scaled(shoulders, across, width_m / 2));
    points[BODY_RIGHT] = actor_part_or(actor, &given->right, vec3_add_scaled(shoulders, across, -width_m / 2));
    points[BODY_LEGS] = actor_part_or(actor, &given->legs, vec3_sub(vec3_raised(at, LEGS_SHARE * height_m), along));
}

void actor_move(const Sim *sim, Actor *actor, Vec3 at, Vec3 facing, Gait gait)
{
    if (vec3_distance_squared(at, actor->anchor) > square_f(STRAY_M)) {
        actor->anchor = at;
        actor->strayed_s = sim->now_s;
    }
    actor->at = at;
    // One that is already of unit length is kept to the bit, so that whoever set it finds it unchanged.
    actor->facing = fabsf(vec3_length_squared(facing) - 1) < 1e-5F ? facing : vec3_unit_or(facing, actor->facing);
    actor->gait = gait;
}
