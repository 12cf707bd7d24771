#include "sim/mix/attention.h"

#include "sim/mix/acoustics.h"
#include "sim/sound/path_ends.h"
#include "sim/spatialise.h"

#define MOVED_M 0.2F
#define TURNED_COSINE 0.996F // 5 degrees
#define MOVED_FAR_M 2.0F
#define TURNED_FAR_COSINE 0.7F
#define PLAYER_HALF_VIEW_COSINE 0.5F
#define FAR_STARE_SHARE 0.4F
#define CLEAR_ENOUGH 0.2F
#define SEARCHING_STRENGTH 0.6F

static bool has_moved(Vec3 from, Vec3 to)
{
    return vec3_distance_squared(from, to) > square_f(MOVED_M);
}

const Reflections *attention_listener_walls(const Sim *sim, const Actor *player, bool exactly)
{
    MixListener *listener = voice_of(sim, player->id)->listener;
    Vec3 ear = actor_eye(player);
    uint64_t revision = obstacles_revision(sim->obstacles);
    if (vec3_distance_squared(listener->walls_at, ear) > square_f(exactly ? MOVED_M : MOVED_FAR_M) ||
        vec3_dot(listener->walls_facing, player->facing) < (exactly ? TURNED_COSINE : TURNED_FAR_COSINE) ||
        (exactly && listener->walls_revision != revision)) {
        listener->walls = reflections_measure(sim->level, sim->obstacles, ear, player->facing);
        listener->walls_at = ear;
        listener->walls_facing = player->facing;
        listener->walls_revision = revision;
    }
    return &listener->walls;
}

void attention_take_route(const Attention *on, const Propagation *propagation)
{
    Track *track = on->track;
    acoustics_set_route(&track->hint.acoustics, propagation);
    track->routed_from = track->source;
    track->routed_to = actor_eye(on->player);
    track->routed_revision = obstacles_revision(on->sim->obstacles);
    track->route_m = propagation->route_m;
}

void attention_refresh_route(const Attention *on, SimScratch *scratch)
{
    const Track *track = on->track;
    Vec3 ear = actor_eye(on->player);
    if (track->route_m >= 0 && !has_moved(track->routed_from, track->source) && !has_moved(track->routed_to, ear) &&
        track->routed_revision == obstacles_revision(on->sim->obstacles)) {
        return;
    }
    Propagation propagation;
    propagator_set_source_end(scratch->propagator, path_end_near(on->sim, on->emitter, track->source),
                              PROPAGATION_MAX_RANGE_M);
    propagator_reach_within(scratch->propagator, path_end_of_ear(on->sim, on->player), NULL, &propagation);
    scratch->counts.paths++;
    attention_take_route(on, &propagation);
    spatialise_echoes(&on->track->hint.acoustics, attention_listener_walls(on->sim, on->player, true), NULL,
                      mix_settings(on->sim));
}

// 1 within a third of `look_deg` of the gaze, and 0 beyond the whole of it.
static float directness(const MixSettings *settings, const Actor *looker, Vec3 towards)
{
    float off_deg = degrees_from_radians(acosf(clamp_f(vec3_dot(actor_gaze(looker), towards), -1, 1)));
    return clamp_f(1.5F * (1 - off_deg / settings->look_deg), 0, 1);
}

bool attention_has_line_to(const Sim *sim, const Actor *player, const Actor *emitter)
{
    return sim_clear_view(sim, actor_eye(player), actor_eye(emitter)) > CLEAR_ENOUGH;
}

static void meet_its_gaze(const Attention *on, Vec3 towards_me)
{
    if (on->emitter->kind == EARSHOT_KIND_PROP || !actor_can_sense(on->emitter, EARSHOT_SIGHT, on->sim->now_s)) {
        return;
    }
    bool in_its_view = vec3_dot(actor_gaze(on->emitter), towards_me) > PLAYER_HALF_VIEW_COSINE;
    bool is_npc = on->emitter->kind == EARSHOT_KIND_NPC;
    note(on, FACTOR_SEES_ME, is_npc ? min_f(sim_awareness(on->sim, on->emitter->id, on->player->id), 1) : in_its_view);
    const MixSettings *settings = mix_settings(on->sim);
    float size_in_view =
        lerp_f(FAR_STARE_SHARE, 1, importance_nearness(settings, vec3_distance(on->emitter->at, on->player->at)));
    note(on, FACTOR_LOOKS_AT_ME, size_in_view * directness(settings, on->emitter, towards_me));
}

bool attention_could_see(const Sim *sim, const Actor *player, const Actor *emitter)
{
    return emitter->detectable[EARSHOT_SIGHT] && actor_can_sense(player, EARSHOT_SIGHT, sim->now_s);
}

void attention_exchange_looks(const Attention *on, bool clear)
{
    Track *track = on->track;
    Vec3 towards_it = vec3_unit_or(vec3_sub(actor_eye(on->emitter), actor_eye(on->player)), on->player->facing);
    track->looked_s = on->sim->now_s;
    track->in_view = clear && attention_could_see(on->sim, on->player, on->emitter);
    if (track->in_view) {
        note(on, FACTOR_I_LOOK_AT_IT, directness(mix_settings(on->sim), on->player, towards_it));
    }
    if (clear && track->hint.relation == EARSHOT_RELATION_ENEMY) {
        note(on, FACTOR_ENEMY, 1);
        meet_its_gaze(on, vec3_scale(towards_it, -1));
    }
}

float attention_hunting_strength(const Mind *mind, ActorId prey)
{
    if (!mind || mind->level < EARSHOT_SEARCHING || mind->focus.source != prey) {
        return 0;
    }
    return mind->level == EARSHOT_ALERT ? 1 : SEARCHING_STRENGTH;
}

void attention_find_hunters(const Sim *sim, ActorId npc)
{
    const Mind *mind = sim_mind(sim, npc);
    const Actor *prey = mind ? actor_find(sim, mind->focus.source) : NULL;
    if (!prey || prey->kind != EARSHOT_KIND_PLAYER || attention_hunting_strength(mind, prey->id) == 0) {
        return;
    }
    MixListener *listener = voice_of(sim, prey->id)->listener;
    uint32_t place =
        mind->focus.in_view ? track_open(sim, prey, actor_get(sim, npc), INFINITY) : track_find(listener, npc);
    if (place != NO_TRACK) {
        importance_raise_factor(sim, listener, place, FACTOR_HUNTING_ME, attention_hunting_strength(mind, prey->id));
    }
}
