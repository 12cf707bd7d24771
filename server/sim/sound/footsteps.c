#include "sim/sound/footsteps.h"

#include "sim/sound/sound.h"

#define SMOOTHING_S 0.2F
#define FASTEST_M_PER_S 120.0F
#define USUAL_WEIGHT_KG 75.0F
// A step sounds from the ankle, clear of the floor.
#define ANKLE_M 0.15F
// How much of a stride late a reported step may be before one is derived in its place.
#define REPORT_GRACE 0.6F

// Stating a quiet gait does not make speed quiet.
static Gait gait_at_speed(const Actor *actor, float speed_m_per_s)
{
    const BodySettings *body = &actor->traits->body;
    if (actor->gait == GAIT_RUN || speed_m_per_s > (body->walk_m_per_s + body->run_m_per_s) / 2 + 0.01F) {
        return GAIT_RUN;
    }
    return actor->gait == GAIT_WALK || speed_m_per_s > 1.5F * body->crouch_m_per_s ? GAIT_WALK : GAIT_CROUCH;
}

static int32_t surface_under(const Sim *sim, const Actor *actor)
{
    if (actor->surface != NO_NAME) {
        return actor->surface;
    }
    RayHit floor;
    bool found = obstacles_first_hit(sim->obstacles, vec3_raised(actor->at, 0.4F), vec3_raised(actor->at, -0.6F),
                                     STOPS_BODIES, &floor, NULL);
    return found ? (int32_t)floor.material : NO_NAME;
}

static float step_gain_db(const WorldDef *world, const BodySettings *body, Gait gait, int32_t surface)
{
    const float gait_db[] = {[GAIT_RUN] = world->noise.running_db, [GAIT_CROUCH] = world->noise.crouching_db};
    return gait_db[gait] + world->footwear.items[body->footwear].gain_db +
           world->noise.db_per_doubled_weight * log2f(body->weight_kg / USUAL_WEIGHT_KG) +
           (surface == NO_NAME ? 0 : world->level.materials.items[surface].footstep_db);
}

// A player chooses when its steps fall, and could have each fall in a pause between two bounds.
static Gait gait_of_step(const Sim *sim, const Actor *actor, float speed_m_per_s)
{
    float mean_m_per_s = actor->stride_m / max_f((float)(sim->now_s - actor->stepped_s), SMOOTHING_S);
    return gait_at_speed(actor, actor->kind == ACTOR_PLAYER ? max_f(speed_m_per_s, mean_m_per_s) : speed_m_per_s);
}

static void make_step(Sim *sim, Actor *actor, float speed_m_per_s, int32_t surface, int32_t game_id)
{
    Gait gait = gait_of_step(sim, actor, speed_m_per_s);
    actor->stride_m = 0;
    actor->stepped_s = sim->now_s;
    Sound sound = sound_from(sim, actor, SOUND_FOOTSTEP);
    sound.at = vec3_raised(actor->at, ANKLE_M);
    sound.gait = gait;
    sound.surface = surface == NO_NAME ? surface_under(sim, actor) : surface;
    sound.level_db += step_gain_db(sim->world, &actor->traits->body, gait, sound.surface);
    sound.game_id = game_id;
    sound_make(sim, &sound);
}

static void stride(Sim *sim, Actor *actor, float distance_m)
{
    static const float STRIDE_SHARES[] = {[GAIT_WALK] = 1, [GAIT_RUN] = 1.8F, [GAIT_CROUCH] = 0.75F};
    // The smoothed speed lags when one slows down, and the tick's own leaps when poses arrive in a burst.
    float speed_m_per_s = min_f(vec3_length(vec3_flat(actor->velocity)), distance_m / sim->tick_s);
    Gait gait = gait_at_speed(actor, speed_m_per_s);
    actor->stride_share += distance_m / (actor->traits->body.stride_m * STRIDE_SHARES[gait]);
    actor->stride_m += distance_m;
    float due = actor->reports_steps ? 1 + REPORT_GRACE : 1;
    if (actor->stride_share >= due) {
        actor->stride_share = min_f(actor->stride_share - due, 0.9F);
        actor->reports_steps = false;
        make_step(sim, actor, speed_m_per_s, NO_NAME, 0);
    }
}

static void follow_movement(Sim *sim, Actor *actor)
{
    Vec3 moved = vec3_sub(actor->at, actor->stepped_from);
    float moved_m = vec3_length(moved);
    Vec3 velocity = vec3_scale(moved, 1 / max_f(sim->tick_s, moved_m / FASTEST_M_PER_S));
    actor->velocity = vec3_lerp(actor->velocity, velocity, sim->tick_s / (SMOOTHING_S + sim->tick_s / 2));
    if (moved_m == 0 && vec3_length_squared(actor->velocity) < square_f(0.02F)) {
        actor->velocity = vec3(0, 0, 0);
    }
    actor->stepped_from = actor->at;
    if (moved_m > 0 && actor->derives_steps && actor->life == LIFE_AWAKE) {
        stride(sim, actor, vec3_length(vec3_flat(moved)));
    }
}

void footsteps_step(Sim *sim)
{
    for (Actor *actor = sim->actors; actor < sim->actors + sim->slot_count; actor++) {
        if (actor->id != NO_ACTOR) {
            follow_movement(sim, actor);
        }
    }
}

static bool require_feet(const Actor *actor, Error *error)
{
    return actor->traits || FAIL(error, "\"%s\" is a prop, and has no feet", actor->name);
}

bool apply_footstep(Sim *sim, const FootstepCommand *command, Error *error)
{
    Actor *actor = actor_get(sim, command->who);
    if (!require_feet(actor, error)) {
        return false;
    }
    actor->stride_share = 0;
    actor->reports_steps = true;
    make_step(sim, actor, vec3_length(vec3_flat(actor->velocity)), command->surface, command->game_id);
    return true;
}

bool apply_footwork(Sim *sim, const FootworkCommand *command, Error *error)
{
    Actor *actor = actor_get(sim, command->who);
    if (!require_feet(actor, error)) {
        return false;
    }
    actor->derives_steps = command->derived;
    actor->surface = command->surface;
    return true;
}
