// A player's look round: which actors and doors it could see, now or in a moment.
#include "match/relevancy.h"

#include "level/obstacles.h"
#include "match/directory.h"
#include "match/known_doors.h"
#include "match/silhouette.h"

#include <assert.h>

#define LATENCY_S 0.12F // to look ahead, on top of the time until the next look
#define SEEN_HOLD_S 0.4F
#define MOVING_M_PER_S 0.1F
#define WALL_GAP_M 0.1F
#define TOUCH_M 1.0F // a door this near is felt, in any smoke
#define REACH_STEP 1.3F

enum {
    LOOKS_PER_S = 10,
    FARTHEST_TIER = LOOK_TIERS - 1,
    // The nearest so many of each kind are looked for at any distance. The listeners share them, to bound a tick's
    // cost.
    NEAREST_IN_ALL = 32768,
    NEAREST_LEAST = 64,
    NEAREST_MOST = 512,
};

// Farther things are looked for less often, and so farther ahead: in every look, every second and every fourth.
// Each tier reaches at least this far.
static const float TIER_M[LOOK_TIERS] = {15, 40, 80};

static float gap_s(uint32_t tier)
{
    return (float)(1U << tier) / (float)LOOKS_PER_S;
}

typedef struct VisibilityQuery {
    const Match *match;
    PlayerView *view;
    const Actor *player;
    ViewScratch *scratch;
    bool sees_all, is_moving;
    uint32_t after_next_look[LOOK_TIERS], seen_until[LOOK_TIERS]; // ticks
} VisibilityQuery;

static bool sees_through_walls(const Match *match, const Actor *player)
{
    return !match->options.withholds || player->traits->sight.x_ray;
}

// ---- Actors ----

static bool sees_actor(Viewpoint *from, const ActorSnapshot *target, Vec3 travel)
{
    Glance glance = viewpoint_glance(from, target->bounds, travel, &target->eye);
    if (glance != GLANCE_IN_DOUBT) {
        return glance == GLANCE_SEEN;
    }
    Silhouette silhouette;
    silhouette_of_actor(&silhouette, sim_actor(from->sim, target->actor), travel, from->eye);
    return occlusion_sees(from->sim, from->eye, &silhouette);
}

static bool could_see_actor(const VisibilityQuery *query, const ActorSnapshot *target, uint32_t tier)
{
    Vec3 travel = vec3_scale(target->velocity, LATENCY_S + gap_s(tier));
    return query->sees_all || sees_actor(&query->scratch->now[tier], target, travel) ||
           (query->is_moving && sees_actor(&query->scratch->ahead[tier], target, travel));
}

static bool is_invisible(const VisibilityQuery *query, const ActorSnapshot *target)
{
    const Sim *sim = query->match->sim;
    return !target->is_visible && query->match->options.withholds &&
           sim_relation(sim, query->player, sim_actor(sim, target->actor)) != RELATION_ALLY;
}

static uint32_t tier_of(const VisibilityQuery *query, uint32_t kind, Vec3 at)
{
    const float *reach_m = query->view->reach_m[kind];
    float distance_m2 = vec3_distance_squared(query->player->at, at);
    return (distance_m2 > square_f(reach_m[0])) + (distance_m2 > square_f(reach_m[1]));
}

static void look_for_actor(const VisibilityQuery *query, const ActorSnapshot *target)
{
    uint32_t tier = tier_of(query, target->kind, target->at);
    uint32_t seen_until = query->scratch->seen_until_by_slot[actor_index(target->actor)];
    if (is_invisible(query, target)) {
        RelevantActor *known = seen_until ? rows_find(&query->view->relevant, target->actor) : NULL;
        if (known) {
            known->seen_until = 0;
        }
    } else if (seen_until <= query->after_next_look[tier] && could_see_actor(query, target, tier)) {
        relevancy_add(query->view, target->actor)->seen_until = query->seen_until[tier];
    }
}

// ---- Doors ----

static bool sees_door(Viewpoint *from, uint32_t door)
{
    const DoorDef *def = obstacles_door(sim_obstacles(from->sim), door);
    if (viewpoint_glance(from, silhouette_door_bounds(def), vec3(0, 0, 0), NULL) == GLANCE_HIDDEN) {
        return false;
    }
    Silhouette silhouette;
    silhouette_of_door(&silhouette, def, from->eye);
    return occlusion_sees(from->sim, from->eye, &silhouette);
}

static float door_distance_m(const Match *match, const Actor *player, uint32_t door)
{
    return box_distance_m(&known_door_def(match, door)->box, actor_chest(player));
}

static void look_for_door(const VisibilityQuery *query, uint32_t door)
{
    const Match *match = query->match;
    if (!known_door_is_stale(match, query->view, door)) {
        return;
    }
    uint32_t tier = tier_of(query, LOOK_FOR_DOORS, known_door_def(match, door)->box.centre);
    if (query->sees_all || door_distance_m(match, query->player, door) < TOUCH_M ||
        sees_door(&query->scratch->now[tier], door) ||
        (query->is_moving && sees_door(&query->scratch->ahead[tier], door))) {
        known_door_notice(match, query->view, door);
    }
}

bool relevancy_sees_door_change(const Match *match, PlayerView *view, uint32_t door, ViewScratch *scratch)
{
    const Actor *player = sim_actor(match->sim, (ActorId)view->key);
    Vec3 centre = known_door_def(match, door)->box.centre;
    if (!view->looks || vec3_distance_squared(player->at, centre) > square_f(view->reach_m[LOOK_FOR_DOORS][1])) {
        return false;
    }
    viewpoint_begin(&scratch->now[0], match->sim, &view->occluders[0], actor_eye(player));
    return sees_through_walls(match, player) || door_distance_m(match, player, door) < TOUCH_M ||
           sees_door(&scratch->now[0], door);
}

// ---- The look ----

// Players peek with no warning, so the nearest of them are looked for more often too.
static uint32_t nearest_in_tier(const Match *match, uint32_t kind, uint32_t tier)
{
    assert(match->relevancy->listener_count > 0);
    uint32_t nearest = min_u32(max_u32(NEAREST_IN_ALL / match->relevancy->listener_count, NEAREST_LEAST), NEAREST_MOST);
    return tier == FARTHEST_TIER ? nearest : kind == EARSHOT_KIND_PLAYER ? (nearest << tier) / 16 : 0;
}

// Fills `scratch->nearby`. The tier's reach moves only when it holds too few, or over twice too many, so nobody
// flickers.
static void find_nearby(const VisibilityQuery *query, uint32_t kind, uint32_t tier)
{
    const SpatialHash *hash = query->match->relevancy->places[kind];
    IdArray *nearby = &query->scratch->nearby;
    uint32_t wanted = nearest_in_tier(query->match, kind, tier);
    float least_m = min_f(TIER_M[tier], query->match->options.view_range_m);
    float most_m = wanted ? query->match->options.view_range_m : least_m;
    float *reach_m = &query->view->reach_m[kind][tier];
    *reach_m = *reach_m > 0 ? *reach_m : most_m;
    spatial_hash_find(hash, query->player->at, *reach_m, nearby);
    while (nearby->count > 2 * wanted && *reach_m > least_m) {
        *reach_m = max_f(*reach_m / REACH_STEP, least_m);
        spatial_hash_find(hash, query->player->at, *reach_m, nearby);
    }
    while (nearby->count < wanted && *reach_m < most_m) {
        *reach_m = min_f(*reach_m * REACH_STEP, most_m);
        spatial_hash_find(hash, query->player->at, *reach_m, nearby);
    }
}

static void look_for_kind(const VisibilityQuery *query, uint32_t kind, uint32_t farthest)
{
    for (uint32_t tier = query->view->looks ? farthest : 0; tier <= farthest; tier++) {
        find_nearby(query, kind, tier);
    }
    const IdArray *nearby = &query->scratch->nearby;
    const ActorSnapshot *snapshots = query->match->relevancy->snapshots;
    for (uint32_t i = 0; kind != LOOK_FOR_DOORS && i < nearby->count; i++) {
        prefetch(&snapshots[nearby->items[i]], offsetof(ActorSnapshot, numbers));
    }
    for (const uint32_t *place = nearby->items; place < END_OF(*nearby); place++) {
        if (kind == LOOK_FOR_DOORS) {
            look_for_door(query, *place);
        } else if (snapshots[*place].actor != query->player->id) {
            look_for_actor(query, &snapshots[*place]);
        }
    }
}

// Stops short of a wall, so that running at one shows nothing of what is behind it.
static Vec3 eye_ahead(const Sim *sim, Vec3 eye, Vec3 travel)
{
    float length_m = vec3_length(travel);
    RayHit hit;
    if (obstacles_first_hit(sim_obstacles(sim), eye, vec3_add_scaled(eye, travel, 1 + WALL_GAP_M / length_m),
                            STOPS_SIGHT, &hit, NULL)) {
        travel = vec3_scale(travel, max_f(hit.distance_m - WALL_GAP_M, 0) / length_m);
    }
    return vec3_add(eye, travel);
}

static VisibilityQuery looker_of(const Match *match, PlayerView *view, const Actor *player, ViewScratch *scratch)
{
    VisibilityQuery query = {match,
                             view,
                             player,
                             scratch,
                             .sees_all = sees_through_walls(match, player),
                             .is_moving = vec3_length(player->velocity) > MOVING_M_PER_S};
    Vec3 eye = actor_eye(player);
    // Poses that arrive in a burst look like a great speed, which would carry the eye far round the next corner.
    float most = match->options.max_speed_m_per_s;
    Vec3 velocity = vec3_scale(player->velocity, most / max_f(vec3_length(player->velocity), most));
    for (uint32_t tier = 0; tier < LOOK_TIERS; tier++) {
        viewpoint_begin(&scratch->now[tier], match->sim, &view->occluders[tier], eye);
        if (query.is_moving) {
            viewpoint_begin(&scratch->ahead[tier], match->sim, &view->occluders[tier],
                            eye_ahead(match->sim, eye, vec3_scale(velocity, LATENCY_S + gap_s(tier))));
        }
        query.after_next_look[tier] = tick_beyond(match, gap_s(tier) + gap_s(0));
        query.seen_until[tier] = tick_beyond(match, gap_s(tier) + gap_s(0) + SEEN_HOLD_S);
    }
    return query;
}

// Most of those nearby are strangers, and a search of the relevant actors for each would cost as much as its rays.
static void spread_relevant(const VisibilityQuery *query, bool clears)
{
    const Rows *relevant = &query->view->relevant;
    for (uint32_t i = 0; i < relevant->count; i++) {
        const RelevantActor *known = rows_at(relevant, i);
        query->scratch->seen_until_by_slot[actor_index((ActorId)known->key)] = clears ? 0 : known->seen_until;
    }
}

static void look_around(const Match *match, PlayerView *view, const Actor *player, ViewScratch *scratch)
{
    // Players take their long looks at different times.
    uint32_t turn = view->looks + (uint32_t)(player->luck >> 48);
    uint32_t farthest = !view->looks || turn % 4 == 0 ? FARTHEST_TIER : turn % 2 == 0;
    for (uint32_t tier = 0; tier <= farthest; tier++) {
        occluders_age(&view->occluders[tier]);
    }
    VisibilityQuery query = looker_of(match, view, player, scratch);
    spread_relevant(&query, false);
    for (uint32_t kind = 0; kind < LOOK_KINDS; kind++) {
        look_for_kind(&query, kind, farthest);
    }
    spread_relevant(&query, true);
    view->looks++;
}

// Until its first pose nobody can see a player, so it may not watch them either. One that is down still sees from where
// it lies, as games let it.
static bool is_blind(const Match *match, const Session *session, const Actor *player)
{
    bool is_unplaced = is_player(session) && !session->fair_play.placed && !session->borrowed;
    return match->options.withholds && (is_unplaced || !player->traits->sight.enabled ||
                                        sim_time_s(match->sim) + LATENCY_S < player->impaired_until_s[EARSHOT_SIGHT]);
}

void relevancy_look(const Match *match, const Session *session, PlayerView *view, ViewScratch *scratch)
{
    const Actor *player = sim_actor(match->sim, (ActorId)view->key);
    if (!player || is_blind(match, session, player)) {
        relevancy_restart(view);
    } else if (!view->looks || has_turn(match, player->id, LOOKS_PER_S)) {
        look_around(match, view, player, scratch);
    }
}

// ---- Teleports ----

void relevancy_restart(PlayerView *view)
{
    for (uint32_t i = 0; i < view->relevant.count; i++) {
        ((RelevantActor *)rows_at(&view->relevant, i))->seen_until = 0;
    }
    view->looks = 0;
}

static bool is_in_sight(const Match *match, const Actor *player, const Actor *target)
{
    if (!player || vec3_distance(player->at, target->at) > match->options.view_range_m) {
        return false;
    }
    Silhouette silhouette;
    silhouette_of_actor(&silhouette, target, vec3(0, 0, 0), actor_eye(player));
    return sees_through_walls(match, player) || occlusion_sees(match->sim, actor_eye(player), &silhouette);
}

void relevancy_lose_sight_of(const Match *match, ActorId moved)
{
    const Actor *target = sim_actor(match->sim, moved);
    for (uint32_t i = 0; match->options.withholds && i < match->sessions.count; i++) {
        const Rows *views = &match->sessions.items[i]->views;
        for (uint32_t place = 0; place < views->count; place++) {
            PlayerView *view = rows_at(views, place);
            RelevantActor *known = rows_find(&view->relevant, moved);
            if (view->key == moved) {
                relevancy_restart(view);
            } else if (known && !is_in_sight(match, sim_actor(match->sim, (ActorId)view->key), target)) {
                known->seen_until = 0;
            }
        }
    }
}
