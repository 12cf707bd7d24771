#include "match/interest.h"

#include "base/decibels.h"
#include "level/obstacles.h"
#include "match/directory.h"
#include "sim/mix/mix.h"

#define LATENCY_S 0.12F // to look ahead, on top of the time until the next look
#define SEEN_HOLD_S 0.4F
#define HEARD_HOLD_S 3.0F
#define SHOULDER_M 0.35F
#define WALL_GAP_M 0.1F

#define RANGE_STEP 1.3F // each step of range is this many times the last
#define LOSS_STEP_DB 3.0F
#define SHARE_STEP 0.25F
#define IMPORTANCE_STEP 20.0F

enum {
    LOOKS_PER_S = 10,
    TIERS = 3
};

// Farther actors are looked for less often, and so farther ahead: every look, every second and every fourth.
static const float TIER_M[TIERS] = {15, 40, INFINITY};

static uint32_t tier_at(float distance_m2)
{
    return (distance_m2 >= square_f(TIER_M[0])) + (distance_m2 >= square_f(TIER_M[1]));
}

static float gap_s(uint32_t tier)
{
    return (float)(1U << tier) / (float)LOOKS_PER_S;
}

// The first tick that is more than so long from now.
static uint32_t tick_beyond(const Match *match, float seconds)
{
    return match->tick + (uint32_t)(seconds * (float)sim_config(match->sim)->tick_hz + 0.01F) + 1;
}

typedef struct Looker {
    const Match *match;
    View *view;
    const Actor *player;
    const Obstacles *obstacles;
    uint32_t turn;
    uint32_t *seen_until_by_slot;
    Vec3 eye, eye_ahead[TIERS];
    uint32_t after_next_look[TIERS], seen_until[TIERS]; // ticks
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
static bool could_see(const Looker *looker, const Portrait *target, uint32_t tier, float side)
{
    if (!obstacles_blocked(looker->obstacles, looker->eye, target->eye, STOPS_SIGHT)) {
        return true;
    }
    Vec3 chest = target->chest;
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

static bool is_revealed(const Looker *looker, const Portrait *target)
{
    const Sim *sim = looker->match->sim;
    return target->is_visible || sim_relation(sim, looker->player, sim_actor(sim, target->actor)) == RELATION_ALLY;
}

static void look_for(const Looker *looker, const Portrait *target)
{
    uint32_t tier = tier_at(vec3_distance_squared(looker->player->at, target->at));
    if (looker->seen_until_by_slot[actor_index(target->actor)] > looker->after_next_look[tier]) {
        return;
    }
    float side = ((looker->turn >> tier) + actor_index(target->actor)) & 1 ? 1 : -1;
    if (!looker->match->options.withholds || (is_revealed(looker, target) && could_see(looker, target, tier, side))) {
        meet(looker->view, target->actor)->seen_until = looker->seen_until[tier];
    }
}

// Their portraits arrive while the first rays are cast.
static void find_nearby(const Looker *looker, float radius_m, IdArray *nearby)
{
    const Match *match = looker->match;
    sim_actors_near(match->sim, looker->player->at, min_f(radius_m, match->options.view_range_m), nearby);
    for (uint32_t i = 0; i < nearby->count; i++) {
        prefetch(&match->portraits[actor_index(nearby->items[i])], offsetof(Portrait, numbers));
    }
}

// Most of those nearby are strangers, and a search of the acquaintances for each would cost as much as its rays.
static void spread_acquaintances(const Looker *looker, bool clears)
{
    const Rows *acquaintances = &looker->view->acquaintances;
    for (uint32_t i = 0; i < acquaintances->count; i++) {
        const Acquaintance *known = rows_at(acquaintances, i);
        looker->seen_until_by_slot[actor_index((ActorId)known->key)] = clears ? 0 : known->seen_until;
    }
}

static void look_around(const Match *match, View *view, const Actor *player, ViewScratch *scratch)
{
    IdArray *nearby = &scratch->nearby;
    // Players take their long looks at different times.
    uint32_t turn = view->looks + (uint32_t)(player->luck >> 48);
    Looker looker = {
        match, view, player, sim_obstacles(match->sim), turn, scratch->seen_until_by_slot, .eye = actor_eye(player)};
    uint32_t farthest = !view->looks || turn % 4 == 0 ? 2 : turn % 2 == 0;
    // Poses that arrive in a burst look like a great speed, which would carry the eye far round the next corner.
    float most = match->options.max_speed_m_per_s;
    Vec3 velocity = vec3_scale(player->velocity, most / max_f(vec3_length(player->velocity), most));
    for (uint32_t tier = 0; tier < TIERS; tier++) {
        looker.eye_ahead[tier] = eye_ahead(&looker, vec3_scale(velocity, LATENCY_S + gap_s(tier)));
        looker.after_next_look[tier] = tick_beyond(match, gap_s(tier) + gap_s(0));
        looker.seen_until[tier] = tick_beyond(match, gap_s(tier) + gap_s(0) + SEEN_HOLD_S);
    }
    find_nearby(&looker, TIER_M[farthest], nearby);
    spread_acquaintances(&looker, false);
    for (uint32_t i = 0; i < nearby->count; i++) {
        const Portrait *target = portrait_of(match, nearby->items[i]);
        if (target && target->actor != player->id) {
            look_for(&looker, target);
        }
    }
    spread_acquaintances(&looker, true);
    view->looks++;
}

void view_restart(View *view)
{
    for (uint32_t i = 0; i < view->acquaintances.count; i++) {
        ((Acquaintance *)rows_at(&view->acquaintances, i))->seen_until = 0;
    }
    view->looks = 0;
}

static bool is_in_plain_sight(const Match *match, const Actor *player, const Actor *target)
{
    return player && vec3_distance(player->at, target->at) <= match->options.view_range_m &&
           !obstacles_blocked(sim_obstacles(match->sim), actor_eye(player), actor_eye(target), STOPS_SIGHT);
}

void views_lose_sight_of(const Match *match, ActorId moved)
{
    const Actor *target = sim_actor(match->sim, moved);
    for (uint32_t i = 0; match->options.withholds && i < match->sessions.count; i++) {
        const Rows *views = &match->sessions.items[i]->views;
        for (uint32_t place = 0; place < views->count; place++) {
            const View *view = rows_at(views, place);
            Acquaintance *known = rows_find(&view->acquaintances, moved);
            if (known && !is_in_plain_sight(match, sim_actor(match->sim, (ActorId)view->key), target)) {
                known->seen_until = 0;
            }
        }
    }
}

void view_look(const Match *match, View *view, ViewScratch *scratch)
{
    const Actor *player = sim_actor(match->sim, (ActorId)view->key);
    if (player && (!view->looks || has_turn(match, player->id, LOOKS_PER_S))) {
        look_around(match, view, player, scratch);
    }
}

void view_forget(View *view, const Acquaintance *known)
{
    if (known->has_hearsay) {
        rows_remove(&view->hearsay, known->key);
    }
    rows_remove(&view->acquaintances, known->key);
}

void view_forget_all(View *view)
{
    rows_free(&view->acquaintances);
    rows_free(&view->hearsay);
    view->looks = 0;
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
    acoustics->low_pass_hz = OPEN_LOW_PASS_HZ * rounded_ratio(acoustics->low_pass_hz / OPEN_LOW_PASS_HZ, RANGE_STEP);
    acoustics->high_pass_hz =
        OPEN_HIGH_PASS_HZ * rounded_ratio(acoustics->high_pass_hz / OPEN_HIGH_PASS_HZ, RANGE_STEP);
}

static Hint *last_heard(View *view, Acquaintance *known)
{
    return &((Hearsay *)insist(rows_find_or_add_at(&view->hearsay, known->key, &known->hearsay_place)))->hint;
}

Hint view_hear(const Match *match, View *view, const PlayEvent *play, bool detached)
{
    Hint hint = play->hint;
    if (hint.emitter == play->listener) {
        return hint;
    }
    Acquaintance *known = detached ? rows_find(&view->acquaintances, hint.emitter) : meet(view, hint.emitter);
    uint32_t until = tick_beyond(match, HEARD_HOLD_S);
    if (known && !match->options.withholds) {
        known->seen_until = until;
    }
    if (match->options.withholds && !(known && is_in_view(match, known))) {
        make_coarse(&hint.acoustics, actor_eye(sim_actor(match->sim, play->listener)), match->options.heard_step_deg);
        mix_set_echoes(match->sim, play, hint.acoustics.apparent_at, &hint.acoustics);
        hint.importance = rounded(hint.importance, IMPORTANCE_STEP);
        hint.emitter = known ? hint.emitter : NO_ACTOR;
    }
    if (!detached) {
        known->heard_until = until;
        known->has_hearsay = known->is_pressing = true;
        *last_heard(view, known) = hint;
    }
    return hint;
}

Vec3 acquaintance_heard_at(View *view, Acquaintance *known)
{
    return last_heard(view, known)->acoustics.apparent_at;
}

// The mix keeps following an emitter that has fallen silent. Out of sight, only its rank is passed on.
bool acquaintance_hint(const Match *match, View *view, Acquaintance *known, const Hint *live, Hint *hint)
{
    if (live && is_in_view(match, known)) {
        *hint = *live;
        return true;
    }
    if (!is_still_heard(match, known)) {
        return false;
    }
    *hint = *last_heard(view, known);
    hint->bucket = live ? live->bucket : BUCKET_CULL;
    hint->importance = live ? rounded(live->importance, IMPORTANCE_STEP) : hint->importance;
    return true;
}
