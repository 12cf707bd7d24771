#include "sim/sound/footsteps.h"

#include "sim/sound/footing.h"
#include "sim/sound/sound.h"

#define SMOOTHING_S 0.2F
#define FASTEST_M_PER_S 120.0F
#define USUAL_WEIGHT_KG 75.0F
#define USUAL_LANDING_M_PER_S 3.0F
#define HARDEST_LANDING_M_PER_S 15.0F
#define CROUCHED_LANDING_DB (-6.0F)
// Hands, knees and a dragged body bring out the surface more than a sole does.
#define SCRAPED_SURFACE_FACTOR 2.0F
// How much of a stride late a reported step may be before one is derived in its place.
#define REPORT_GRACE 0.6F

// Stating a quiet gait does not make speed quiet.
static Gait gait_at_speed(const Actor *actor, float speed_m_per_s)
{
    const BodySettings *body = &actor->traits->body;
    if (actor->gait == EARSHOT_GAIT_RUN || speed_m_per_s > (body->walk_m_per_s + body->run_m_per_s) / 2 + 0.01F) {
        return EARSHOT_GAIT_RUN;
    }
    return actor->gait == EARSHOT_GAIT_WALK || speed_m_per_s > 1.5F * body->crouch_m_per_s ? EARSHOT_GAIT_WALK
                                                                                           : EARSHOT_GAIT_CROUCH;
}

// For the way of moving, and the surface.
static float surface_gain_db(const WorldDef *world, const Actor *actor, Gait gait, const FootContact *hold)
{
    const NoiseSettings *noise = &world->noise;
    const float gait_db[] = {[EARSHOT_GAIT_RUN] = noise->running_db, [EARSHOT_GAIT_CROUCH] = noise->crouching_db};
    float surface_db = hold->surface == NO_NAME ? 0 : world->level.materials.items[hold->surface].footstep_db;
    if (hold->support == SUPPORT_LANDING) {
        float hardness = clamp_f(hold->fall_m_per_s, 1e-3F, HARDEST_LANDING_M_PER_S) / USUAL_LANDING_M_PER_S;
        float landing_db = noise->landing_db + db_from_amplitude(hardness);
        return max_f(landing_db + (gait == EARSHOT_GAIT_CROUCH ? CROUCHED_LANDING_DB : 0), gait_db[gait]) + surface_db;
    }
    if (hold->support == SUPPORT_WALL && gait != EARSHOT_GAIT_RUN) {
        return noise->climbing_db + SCRAPED_SURFACE_FACTOR * surface_db;
    }
    bool crawls = gait == EARSHOT_GAIT_CROUCH && actor->stance == EARSHOT_STANCE_PRONE;
    return gait_db[gait] + (crawls ? noise->crawling_db + SCRAPED_SURFACE_FACTOR * surface_db : surface_db);
}

static float body_gain_db(const WorldDef *world, const BodySettings *body)
{
    return world->footwear.items[body->footwear].gain_db +
           world->noise.db_per_doubled_weight * log2f(body->weight_kg / USUAL_WEIGHT_KG);
}

float footsteps_level_db(const Sim *sim, const Actor *actor, int32_t surface)
{
    const WorldDef *world = sim->world;
    Gait gait = gait_at_speed(actor, vec3_length(vec3_flat(actor_own_velocity(actor))));
    return world->sounds.items[SOUND_FOOTSTEP].level_db + body_gain_db(world, &actor->traits->body) +
           surface_gain_db(world, actor, gait, &(FootContact){SUPPORT_FLOOR, .surface = surface});
}

// A player chooses when its steps fall, and could have each fall in a pause between two bounds.
static Gait gait_of_step(const Sim *sim, const Actor *actor, float speed_m_per_s)
{
    float mean_m_per_s = actor->stride_m / max_f((float)(sim->now_s - actor->stepped_s), SMOOTHING_S);
    return gait_at_speed(actor,
                         actor->kind == EARSHOT_KIND_PLAYER ? max_f(speed_m_per_s, mean_m_per_s) : speed_m_per_s);
}

// The gait that a step is played with.
static Gait gait_of_tread(const FootContact *hold, Gait gait)
{
    if (hold->support == SUPPORT_LANDING && hold->fall_m_per_s >= USUAL_LANDING_M_PER_S) {
        return EARSHOT_GAIT_RUN;
    }
    return hold->support == SUPPORT_WALL && gait != EARSHOT_GAIT_RUN ? EARSHOT_GAIT_CROUCH : gait;
}

// `surface` overrules what the game has named for all steps, and that overrules the level.
static void make_step(Sim *sim, Actor *actor, float speed_m_per_s, FootContact hold, int32_t surface, int32_t game_id)
{
    Gait gait = gait_of_step(sim, actor, speed_m_per_s);
    hold.surface = surface != NO_NAME ? surface : actor->surface != NO_NAME ? actor->surface : hold.surface;
    actor->stride_m = 0;
    actor->stepped_s = sim->now_s;
    Sound sound = sound_from(sim, actor, SOUND_FOOTSTEP);
    sound.at = hold.at;
    sound.gait = gait_of_tread(&hold, gait);
    sound.surface = hold.surface;
    sound.level_db += surface_gain_db(sim->world, actor, gait, &hold) + body_gain_db(sim->world, &actor->traits->body);
    sound.game_id = game_id;
    sound_make(sim, &sound);
}

static void stride(Sim *sim, Actor *actor, Vec3 moved)
{
    static const float STRIDE_SHARES[] = {
        [EARSHOT_GAIT_WALK] = 1, [EARSHOT_GAIT_RUN] = 1.8F, [EARSHOT_GAIT_CROUCH] = 0.75F};
    float level_m = vec3_length(vec3_flat(moved));
    // The smoothed speed lags when one slows down, and the tick's own leaps when poses arrive in a burst.
    float speed_m_per_s = min_f(vec3_length(vec3_flat(actor_own_velocity(actor))), level_m / sim->tick_s);
    float stride_m = actor->traits->body.stride_m * STRIDE_SHARES[gait_at_speed(actor, speed_m_per_s)];
    actor->stride_share += (actor->footing.is_off_floor ? vec3_length(moved) : level_m) / stride_m;
    actor->stride_m += level_m;
    float due = actor->reports_steps ? 1 + REPORT_GRACE : 1;
    FootContact hold = footing_follow(sim, actor, moved, actor->stride_share >= due);
    if (hold.support == SUPPORT_LANDING || (hold.support != SUPPORT_NONE && actor->stride_share >= due)) {
        actor->stride_share = hold.support == SUPPORT_LANDING ? 0 : min_f(actor->stride_share - due, 0.9F);
        actor->reports_steps = false;
        make_step(sim, actor, speed_m_per_s, hold, NO_NAME, 0);
    }
}

void footsteps_follow(Sim *sim, Actor *actor)
{
    Vec3 moved = vec3_sub(actor->at, actor->stepped_from);
    float moved_m = vec3_length(moved);
    Vec3 velocity = vec3_scale(moved, 1 / max_f(sim->tick_s, moved_m / FASTEST_M_PER_S));
    velocity = vec3_lerp(actor_own_velocity(actor), velocity, sim->tick_s / (SMOOTHING_S + sim->tick_s / 2));
    bool is_still = moved_m == 0 && vec3_length_squared(velocity) < square_f(0.02F);
    actor->velocity = is_still ? actor->riding.velocity : vec3_add(velocity, actor->riding.velocity);
    actor->stepped_from = actor->at;
    if (moved_m > 0 && actor->derives_steps && actor->life == EARSHOT_LIFE_AWAKE) {
        stride(sim, actor, moved);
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
    make_step(sim, actor, vec3_length(vec3_flat(actor_own_velocity(actor))), footing_nearest(sim, actor),
              command->surface, command->game_id);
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
