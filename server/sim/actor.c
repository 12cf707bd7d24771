// The shape of an actor.
#include "sim/state.h"

#define STRAY_M 2.0F

// Shares of the height.
#define EYE_SHARE 0.92F
#define SHOULDER_SHARE 0.76F
#define CHEST_SHARE 0.68F
#define LEGS_SHARE 0.3F

static Stance stance_of(const Actor *actor)
{
    return actor->life == EARSHOT_LIFE_AWAKE ? actor->stance : EARSHOT_STANCE_PRONE;
}

bool actor_is_lying(const Actor *actor)
{
    return !actor->prop && stance_of(actor) == EARSHOT_STANCE_PRONE;
}

float actor_height_m(const Actor *actor)
{
    if (actor->prop) {
        return actor->prop->size_m;
    }
    const BodySettings *body = &actor->traits->body;
    const float heights_m[] = {body->height_m, body->crouch_height_m, body->prone_height_m};
    return min_f(heights_m[stance_of(actor)], body->height_m);
}

static bool is_given(const Actor *actor, const Vec3 *part)
{
    return actor->has_posture && vec3_length_squared(*part) > 0;
}

static Vec3 given_or(const Actor *actor, const Vec3 *offset, Vec3 usual)
{
    return is_given(actor, offset) ? vec3_add(actor->at, *offset) : usual;
}

static Vec3 point_at_height(const Actor *actor, const Vec3 *offset, float share)
{
    return given_or(actor, offset, vec3_raised(actor->at, (actor->prop ? 0.5F : share) * actor_height_m(actor)));
}

Vec3 actor_eye(const Actor *actor)
{
    return point_at_height(actor, &actor->posture.eye, EYE_SHARE);
}

Vec3 actor_chest(const Actor *actor)
{
    return point_at_height(actor, &actor->posture.chest, CHEST_SHARE);
}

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
    float height_m = actor_height_m(actor);
    float width_m = actor->prop ? actor->prop->size_m : actor->traits->body.width_m;
    // The shoulders lie across the line of sight, so turning sideways hides nobody behind a pole.
    Vec3 across = vec3_unit_or(vec3_cross(vec3(0, 1, 0), vec3_sub(actor->at, seen_from)), vec3(1, 0, 0));
    Vec3 shoulders = vec3_raised(actor->at, SHOULDER_SHARE * height_m);
    float lying_m = actor_is_lying(actor) ? 0.35F * actor->traits->body.height_m : 0;
    Vec3 along = vec3_scale(vec3_flat(actor->facing), lying_m);

    Vec3 head = given_or(actor, &given->eye, vec3_add(vec3_raised(actor->at, EYE_SHARE * height_m), along));
    points[BODY_HEAD] = given_or(actor, &given->head, head);
    points[BODY_CHEST] = actor_chest(actor);
    points[BODY_LEFT] = given_or(actor, &given->left, vec3_add_scaled(shoulders, across, width_m / 2));
    points[BODY_RIGHT] = given_or(actor, &given->right, vec3_add_scaled(shoulders, across, -width_m / 2));
    points[BODY_LEGS] = given_or(actor, &given->legs, vec3_sub(vec3_raised(actor->at, LEGS_SHARE * height_m), along));
}

bool actor_can_sense(const Actor *actor, Sense sense, double now_s)
{
    if (!actor->traits || actor->life != EARSHOT_LIFE_AWAKE || now_s < actor->impaired_until_s[sense]) {
        return false;
    }
    return sense == EARSHOT_SIGHT ? actor->traits->sight.enabled : actor->traits->hearing.enabled;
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
