#include "match/interest.h"

#include "base/decibels.h"
#include "level/obstacles.h"

#define LATENCY_S 0.12F // to look ahead, on top of the time until the next look
#define SEEN_HOLD_S 0.4F
#define HEARD_HOLD_S 3.0
#define SHOULDER_M 0.35F
#define WALL_GAP_M 0.1F

#define RANGE_STEP 1.3F // each step of range is this many times the last
#define LOSS_STEP_DB 3.0F
#define SHARE_STEP 0.25F
#define ECHO_STEP_MS 10.0F
#define IMPORTANCE_STEP 20.0F

enum {
    LOOKS_PER_S = 10,
    TIERS = 3
};

// Farther actors are looked for less often, and so farther ahead: every look, every second and every fourth.
static uint32_t tier_at(float distance_m)
{
    return distance_m < 15 ? 0 : distance_m < 40 ? 1 : 2;
}

static float gap_s(uint32_t tier)
{
    return (float)(1U << tier) / (float)LOOKS_PER_S;
}

typedef struct Looker {
    const Obstacles *obstacles;
    Vec3 eye, eye_ahead[TIERS];
} Looker;

// Stops short of a wall, so that running at one shows nothing of what is behind it.
static Vec3 eye_ahead(const Looker *looker, Vec3 travel)
{
    float length_m = vec3_length(travel);
    RayHit hit;
    if (length_m > 0 &&
        obstacles_first_hit(looker->obstacles, looker->eye,
                            vec3_add_scaled(looker->eye, travel, 1 + WALL_GAP_M / length_m), STOPS_SIGHT, &hit, NULL)) {
        travel = vec3_scale(travel, max_f(hit.distance_m - WALL_GAP_M, 0) / length_m);
    }
    return vec3_add(looker->eye, travel);
}

// The head as it is now; failing that, one shoulder as it soon will be.
static bool could_see(const Looker *looker, const Actor *target, uint32_t tier, float side)
{
    if (!obstacles_blocked(looker->obstacles, looker->eye, actor_eye(target), STOPS_SIGHT)) {
        return true;
    }
    Vec3 chest = actor_chest(target);
    Vec3 across = vec3_unit_or(vec3_cross(vec3_sub(chest, looker->eye), vec3(0, 1, 0)), vec3(1, 0, 0));
    Vec3 ahead = vec3_add_scaled(chest, target->velocity, LATENCY_S + gap_s(tier));
    ahead = vec3_add_scaled(ahead, across, side * SHOULDER_M);
    return !obstacles_blocked(looker->obstacles, looker->eye_ahead[tier], ahead, STOPS_SIGHT) &&
           !obstacles_blocked(looker->obstacles, chest, ahead, STOPS_SIGHT);
}

static Acquaintance *meet(View *view, ActorId actor)
{
    uint32_t count_before = view->acquaintances.count;
    Acquaintance *known = rows_insist(&view->acquaintances, actor);
    known->told_bucket = view->acquaintances.count > count_before ? BUCKET_CULL : known->told_bucket;
    return known;
}

static bool is_revealed(const Match *match, const Actor *player, const Actor *target)
{
    return target->detectable[SENSE_SIGHT] || sim_relation(match->sim, player, target) == RELATION_ALLY;
}

static void look_for(const Match *match, View *view, const Looker *looker, const Actor *player, const Actor *target)
{
    uint32_t tier = tier_at(vec3_distance(player->at, target->at));
    uint32_t turn = view->looks + actor_index(target->id);
    if (view->looks && turn % (1U << tier)) {
        return;
    }
    double now_s = match->sim_s;
    double next_look_s = now_s + gap_s(tier) + gap_s(0);
    const Acquaintance *known = rows_find(&view->acquaintances, target->id);
    if (known && known->seen_until_s > next_look_s) {
        return;
    }
    float side = turn >> tier & 1 ? 1 : -1;
    if (!match->options.withholds || (is_revealed(match, player, target) && could_see(looker, target, tier, side))) {
        Acquaintance *seen = meet(view, target->id);

        seen->seen_until_s = next_look_s + SEEN_HOLD_S;
    }
}

static void look_around(const Match *match, View *view, const Actor *player, IdArray *nearby)
{
    Looker looker = {.obstacles = sim_obstacles(match->sim), .eye = actor_eye(player)};
    for (uint32_t tier = 0; tier < TIERS; tier++) {
        looker.eye_ahead[tier] = eye_ahead(&looker, vec3_scale(player->velocity, LATENCY_S + gap_s(tier)));
    }
    sim_actors_near(match->sim, player->at, match->options.view_range_m, nearby);
    for (uint32_t i = 0; i < nearby->count; i++) {
        const Actor *target = sim_actor(match->sim, nearby->items[i]);
        if (target && target != player) {
            look_for(match, view, &looker, player, target);
        }
    }
    view->looks++;
}

void view_restart(View *view)
{
    for (uint32_t i = 0; i < view->acquaintances.count; i++) {
        ((Acquaintance *)rows_at(&view->acquaintances, i))->seen_until_s = 0;
    }
    view->looks = 0;
}

void view_look(const Match *match, View *view, IdArray *scratch)
{
    const Actor *player = sim_actor(match->sim, (ActorId)view->key);
    if (player && (!view->looks || is_turn_of(player->id, turns_now(match, LOOKS_PER_S)))) {
        look_around(match, view, player, scratch);
    }
}

static float rounded(float value, float step)
{
    return roundf(value / step) * step;
}

static float rounded_ratio(float value, float step)
{
    return powf(step, roundf(logf(value) / logf(step)));
}

// Every field that could give away the exact place is rounded, or derived from what was.
static void make_coarse(HintAcoustics *acoustics, Vec3 ear, float step_deg)
{
    Vec3 offset = vec3_sub(acoustics->apparent_at, ear);
    float step = radians_from_degrees(step_deg);
    float bearing = rounded(atan2f(offset.x, offset.z), step);
    float elevation = rounded(atan2f(offset.y, vec3_length(vec3_flat(offset))), step);
    float range_m = rounded_ratio(max_f(vec3_length(offset), 1), RANGE_STEP);
    Vec3 towards = vec3(sinf(bearing) * cosf(elevation), sinf(elevation), cosf(bearing) * cosf(elevation));
    acoustics->apparent_at = vec3_add_scaled(ear, towards, range_m);

    acoustics->loss_without_distance_db = rounded(acoustics->loss_without_distance_db, LOSS_STEP_DB);
    acoustics->loss_db = acoustics->loss_without_distance_db + db_from_amplitude(range_m);
    acoustics->obstruction = rounded(acoustics->obstruction, SHARE_STEP);
    acoustics->occlusion = rounded(acoustics->occlusion, SHARE_STEP);
    acoustics->enclosure = rounded(acoustics->enclosure, SHARE_STEP);
    acoustics->low_pass_hz = OPEN_LOW_PASS_HZ * rounded_ratio(acoustics->low_pass_hz / OPEN_LOW_PASS_HZ, RANGE_STEP);
    acoustics->high_pass_hz =
        OPEN_HIGH_PASS_HZ * rounded_ratio(acoustics->high_pass_hz / OPEN_HIGH_PASS_HZ, RANGE_STEP);
    for (int tap = 0; tap < QUADRANT_COUNT; tap++) {
        acoustics->tap_delay_ms[tap] = ceilf(acoustics->tap_delay_ms[tap] / ECHO_STEP_MS) * ECHO_STEP_MS;
        acoustics->tap_gain_db[tap] = rounded(acoustics->tap_gain_db[tap], LOSS_STEP_DB);
    }
}

Hint view_hear(const Match *match, View *view, const PlayEvent *play, bool detached)
{
    Hint hint = play->hint;
    if (hint.emitter == play->listener) {
        return hint;
    }
    Acquaintance *known = detached ? rows_find(&view->acquaintances, hint.emitter) : meet(view, hint.emitter);
    double until_s = match->sim_s + HEARD_HOLD_S;
    if (known && !match->options.withholds) {
        known->seen_until_s = until_s;
    }
    if (match->options.withholds && !(known && is_in_view(match, known))) {
        make_coarse(&hint.acoustics, actor_eye(sim_actor(match->sim, play->listener)), match->options.heard_step_deg);
        hint.importance = rounded(hint.importance, IMPORTANCE_STEP);
        hint.emitter = known ? hint.emitter : NO_ACTOR;
    }
    if (!detached) {
        known->heard_until_s = until_s;
        known->last_heard = hint;
        known->is_pressing = true;
    }
    return hint;
}

// The mix keeps following an emitter that has fallen silent. Out of sight, only its rank is passed on.
bool acquaintance_hint(const Match *match, const Acquaintance *acquaintance, const Hint *live, Hint *hint)
{
    if (live && is_in_view(match, acquaintance)) {
        *hint = *live;
        return true;
    }
    *hint = acquaintance->last_heard;
    if (live) {
        hint->bucket = live->bucket;
        hint->importance = rounded(live->importance, IMPORTANCE_STEP);
    } else {
        hint->bucket = BUCKET_CULL;
    }
    return is_still_heard(match, acquaintance);
}
