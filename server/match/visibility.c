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

typedef struct Look {
    const Match *match;
    PlayerView *view;
    const Actor *player;
    ViewScratch *scratch;
    bool sees_all;
    Vec3 eye;
    uint32_t due_until[LOOK_TIERS], seen_until[LOOK_TIERS]; // ticks
} Look;

static bool sees_through_walls(const Match *match, const Actor *player)
{
    return !match->options.withholds || player->traits->sight.x_ray;
}

static float door_distance_m(const Match *match, const Actor *player, uint32_t door)
{
    return box_distance_m(&known_door_def(match, door)->box, actor_chest(player));
}

// ---- Who is sought ----

static uint32_t tier_of(const Look *look, uint32_t kind, Vec3 at)
{
    const float *reach_m = look->view->reach_m[kind];
    float distance_m2 = vec3_distance_squared(look->player->at, at);
    return (distance_m2 > square_f(reach_m[0])) + (distance_m2 > square_f(reach_m[1]));
}

static void note_seen(const Look *look, const Sought *sought, uint32_t tier)
{
    if (sought->actor) {
        relevancy_add(look->view, sought->actor->actor)->seen_until = look->seen_until[tier];
    } else {
        known_door_notice(look->match, look->view, sought->door);
    }
}

static bool is_invisible(const Look *look, const ActorSnapshot *target)
{
    const Sim *sim = look->match->sim;
    return !target->is_visible && look->match->options.withholds &&
           sim_relation(sim, look->player, sim_actor(sim, target->actor)) != RELATION_ALLY;
}

// Null where it was not relevant as the look began.
static RelevantActor *find_relevant(const Look *look, ActorId actor)
{
    const Rows *relevant = &look->view->relevant;
    RowHint place = look->scratch->relevant_places[actor_index(actor)];
    RelevantActor *known = place < relevant->count ? rows_at(relevant, place) : NULL;
    return known && known->key == actor ? known : NULL;
}

static void seek_actor(const Look *look, const ActorSnapshot *target)
{
    uint32_t tier = tier_of(look, target->kind, target->at);
    RelevantActor *known = find_relevant(look, target->actor);
    if (is_invisible(look, target)) {
        if (known) {
            known->seen_until = 0;
        }
        return;
    }
    if (known && known->seen_until > look->due_until[tier]) {
        return;
    }
    if (look->sees_all) {
        note_seen(look, &(Sought){.actor = target}, tier);
    } else if (known && is_in_view(look->match, known) &&
               sim_clear_view(look->match->sim, look->eye, target->eye) > 0) {
        known->seen_until = look->seen_until[tier]; // one that is in view mostly still is, which one ray shows
    } else {
        ARRAY_PUSH(&look->scratch->sought[tier], (Sought){.actor = target});
    }
}

static void seek_door(const Look *look, uint32_t door)
{
    if (!known_door_is_stale(look->match, look->view, door)) {
        return;
    }
    if (look->sees_all || door_distance_m(look->match, look->player, door) < TOUCH_M) {
        known_door_notice(look->match, look->view, door);
    } else {
        uint32_t tier = tier_of(look, LOOK_FOR_DOORS, known_door_def(look->match, door)->box.centre);
        ARRAY_PUSH(&look->scratch->sought[tier], (Sought){.door = door});
    }
}

// ---- Who is found ----

static Billboard billboard_for(const Match *match, const Sought *sought, Vec3 eye, float ahead_s)
{
    return sought->actor
               ? billboard_of(eye, sought->actor->bounds, vec3_scale(sought->actor->velocity, ahead_s))
               : billboard_of(eye, silhouette_door_bounds(known_door_def(match, sought->door)), vec3(0, 0, 0));
}

static bool sees(const Match *match, Viewpoint *from, const Sought *sought, float ahead_s)
{
    const ActorSnapshot *target = sought->actor;
    if (viewpoint_hides(from, &sought->board)) {
        return false;
    }
    if (target && sim_clear_view(match->sim, from->eye, target->eye) > 0) {
        return true;
    }
    Silhouette silhouette;
    if (target) {
        silhouette_of_actor(&silhouette, sim_actor(match->sim, target->actor), vec3_scale(target->velocity, ahead_s),
                            from->eye);
    } else {
        silhouette_of_door(&silhouette, known_door_def(match, sought->door), from->eye);
    }
    return occlusion_sees(match->sim, from->eye, &silhouette);
}

// Leaves in the tier's list those that are hidden from this eye.
static void look_from(const Look *look, uint32_t tier, Vec3 eye)
{
    SoughtArray *list = &look->scratch->sought[tier];
    Viewpoint *viewpoint = &look->scratch->viewpoint;
    float ahead_s = LATENCY_S + gap_s(tier);
    viewpoint_begin(viewpoint, look->match->sim, &look->view->occluders[tier], eye);
    for (uint32_t i = 0; i < list->count; i++) { // in a loop of their own, where their divisions overlap
        list->items[i].board = billboard_for(look->match, &list->items[i], eye, ahead_s);
    }
    for (uint32_t i = list->count; i-- > 0;) {
        if (sees(look->match, viewpoint, &list->items[i], ahead_s)) {
            note_seen(look, &list->items[i], tier);
            list->items[i] = list->items[--list->count];
        }
    }
}

bool relevancy_sees_door_change(const Match *match, PlayerView *view, uint32_t door, ViewScratch *scratch)
{
    const Actor *player = sim_actor(match->sim, (ActorId)view->key);
    Vec3 centre = known_door_def(match, door)->box.centre;
    if (!view->looks || vec3_distance_squared(player->at, centre) > square_f(view->reach_m[LOOK_FOR_DOORS][1])) {
        return false;
    }
    if (sees_through_walls(match, player) || door_distance_m(match, player, door) < TOUCH_M) {
        return true;
    }
    Sought sought = {.door = door};
    sought.board = billboard_for(match, &sought, actor_eye(player), 0);
    viewpoint_begin(&scratch->viewpoint, match->sim, &view->occluders[0], actor_eye(player));
    return sees(match, &scratch->viewpoint, &sought, 0);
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
static void find_nearby(const Look *look, uint32_t kind, uint32_t tier)
{
    const SpatialHash *hash = look->match->relevancy->places[kind];
    IdArray *nearby = &look->scratch->nearby;
    uint32_t wanted = nearest_in_tier(look->match, kind, tier);
    float least_m = min_f(TIER_M[tier], look->match->options.view_range_m);
    float most_m = wanted ? look->match->options.view_range_m : least_m;
    float *reach_m = &look->view->reach_m[kind][tier];
    *reach_m = *reach_m > 0 ? *reach_m : most_m;
    spatial_hash_find(hash, look->player->at, *reach_m, nearby);
    while (nearby->count > 2 * wanted && *reach_m > least_m) {
        *reach_m = max_f(*reach_m / REACH_STEP, least_m);
        spatial_hash_find(hash, look->player->at, *reach_m, nearby);
    }
    while (nearby->count < wanted && *reach_m < most_m) {
        *reach_m = min_f(*reach_m * REACH_STEP, most_m);
        spatial_hash_find(hash, look->player->at, *reach_m, nearby);
    }
}

static void seek_kind(const Look *look, uint32_t kind, uint32_t farthest)
{
    for (uint32_t tier = look->view->looks ? farthest : 0; tier <= farthest; tier++) {
        find_nearby(look, kind, tier);
    }
    const IdArray *nearby = &look->scratch->nearby;
    const ActorSnapshot *snapshots = look->match->relevancy->snapshots;
    for (uint32_t i = 0; kind != LOOK_FOR_DOORS && i < nearby->count; i++) {
        prefetch(&snapshots[nearby->items[i]], offsetof(ActorSnapshot, numbers));
    }
    for (const uint32_t *place = nearby->items; place < END_OF(*nearby); place++) {
        if (kind == LOOK_FOR_DOORS) {
            seek_door(look, *place);
        } else if (snapshots[*place].actor != look->player->id) {
            seek_actor(look, &snapshots[*place]);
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

static void look_in_tier(const Look *look, uint32_t tier)
{
    SoughtArray *sought = &look->scratch->sought[tier];
    if (sought->count) {
        look_from(look, tier, look->eye);
    }
    float speed = vec3_length(look->player->velocity);
    if (sought->count && speed > MOVING_M_PER_S) {
        // Poses that arrive in a burst look like a great speed, which would carry the eye far round the next corner.
        float ahead_s = (LATENCY_S + gap_s(tier)) * min_f(look->match->options.max_speed_m_per_s / speed, 1);
        look_from(look, tier, eye_ahead(look->match->sim, look->eye, vec3_scale(look->player->velocity, ahead_s)));
    }
    sought->count = 0;
}

static Look look_of(const Match *match, PlayerView *view, const Actor *player, ViewScratch *scratch)
{
    Look look = {match, view, player, scratch, .sees_all = sees_through_walls(match, player), .eye = actor_eye(player)};
    for (uint32_t tier = 0; tier < LOOK_TIERS; tier++) {
        // One that is in view can wait for its next look, or a little longer in case it moves to a slower tier.
        look.due_until[tier] = tick_beyond(match, gap_s(tier) + (tier < FARTHEST_TIER ? gap_s(0) : 0));
        look.seen_until[tier] = tick_beyond(match, gap_s(tier) + gap_s(0) + SEEN_HOLD_S);
    }
    return look;
}

// Most of those nearby are strangers, and a search of the relevant actors for each would cost as much as its rays.
static void spread_relevant(const Look *look)
{
    const Rows *relevant = &look->view->relevant;
    for (uint32_t i = 0; i < relevant->count; i++) {
        const RelevantActor *known = rows_at(relevant, i);
        look->scratch->relevant_places[actor_index((ActorId)known->key)] = (RowHint)i;
    }
}

static void look_around(const Match *match, PlayerView *view, const Actor *player, ViewScratch *scratch)
{
    // Players take their long looks at different times.
    uint32_t turn = view->looks + (uint32_t)(player->luck >> 48);
    uint32_t farthest = !view->looks || turn % 4 == 0 ? FARTHEST_TIER : turn % 2 == 0;
    Look look = look_of(match, view, player, scratch);
    spread_relevant(&look);
    for (uint32_t kind = 0; kind < LOOK_KINDS; kind++) {
        seek_kind(&look, kind, farthest);
    }
    for (uint32_t tier = 0; tier < LOOK_TIERS; tier++) {
        if (tier <= farthest) {
            occluders_age(&view->occluders[tier]);
        }
        look_in_tier(&look, tier);
    }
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
