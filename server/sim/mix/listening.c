// How a listener learns what each emitter is to it: from the sounds that reach it, and from a survey twice a second.
#include "sim/mix/acoustics.h"
#include "sim/mix/mix_state.h"

#include <string.h>

#define MOVED_M 0.2F
#define TURNED_COSINE 0.996F // 5 degrees
#define PLAYER_HALF_VIEW_COSINE 0.5F
#define FAR_STARE_SHARE 0.4F
#define CLEAR_ENOUGH 0.2F
#define LOOK_AGAIN_S 0.4
#define SEARCHING_STRENGTH 0.6F

enum {
    CULLED_SURVEYED_ONE_IN = 4,
    STRANGERS_PER_SURVEY = 12,
    ROOM_LEFT_FOR_SOUNDS = 16,
};

// One listener's attention on one emitter.
typedef struct Attention {
    const Sim *sim;
    const Actor *player, *emitter;
    Listener *listener;
    Track *track;
    uint32_t place;
} Attention;

static Attention attend(const Sim *sim, const Actor *player, const Actor *emitter, uint32_t place)
{
    Listener *listener = voice_of(sim, player->id)->listener;
    return (Attention){sim, player, emitter, listener, &listener->tracks[place], place};
}

static void note(const Attention *on, Factor factor, float strength)
{
    factor_raise(on->sim, on->listener, on->place, factor, strength);
}

static bool has_moved(Vec3 from, Vec3 to)
{
    return vec3_distance_squared(from, to) > square_f(MOVED_M);
}

const Reflections *listener_walls(const Sim *sim, const Actor *player)
{
    Listener *listener = voice_of(sim, player->id)->listener;
    Vec3 ear = actor_eye(player);
    uint64_t revision = obstacles_revision(sim->obstacles);
    if (has_moved(listener->walls_at, ear) || vec3_dot(listener->walls_facing, player->facing) < TURNED_COSINE ||
        listener->walls_revision != revision) {
        listener->walls = reflections_measure(sim->level, sim->obstacles, ear, player->facing);
        listener->walls_at = ear;
        listener->walls_facing = player->facing;
        listener->walls_revision = revision;
    }
    return &listener->walls;
}

static void take_route(const Attention *on, const Propagation *propagation)
{
    Track *track = on->track;
    acoustics_set_route(&track->hint.acoustics, propagation);
    track->routed_from = track->source;
    track->routed_to = actor_eye(on->player);
    track->routed_revision = obstacles_revision(on->sim->obstacles);
    track->route_m = propagation->route_m;
}

static void refresh_route(const Attention *on, Scratch *scratch)
{
    const Track *track = on->track;
    Vec3 ear = actor_eye(on->player);
    if (track->route_m >= 0 && !has_moved(track->routed_from, track->source) && !has_moved(track->routed_to, ear) &&
        track->routed_revision == obstacles_revision(on->sim->obstacles)) {
        return;
    }
    Propagation propagation;
    propagator_set_source(scratch->propagator, track->source, PROPAGATION_MAX_RANGE_M);
    propagator_reach(scratch->propagator, ear, &propagation);
    scratch->counts.paths++;
    take_route(on, &propagation);
    acoustics_set_echoes(&on->track->hint.acoustics, listener_walls(on->sim, on->player), NULL, mix_settings(on->sim));
}

// 1 within a third of `look_deg` of the gaze, and 0 beyond the whole of it.
static float directness(const MixSettings *settings, const Actor *looker, Vec3 towards)
{
    float off_deg = degrees_from_radians(acosf(clamp_f(vec3_dot(actor_gaze(looker), towards), -1, 1)));
    return clamp_f(1.5F * (1 - off_deg / settings->look_deg), 0, 1);
}

static bool has_clear_line(const Sim *sim, const Actor *player, const Actor *emitter)
{
    return sim_clear_view(sim, actor_eye(player), actor_eye(emitter)) > CLEAR_ENOUGH;
}

static void meet_its_gaze(const Attention *on, Vec3 towards_me)
{
    if (on->emitter->kind == ACTOR_PROP || !actor_can_sense(on->emitter, SENSE_SIGHT, on->sim->now_s)) {
        return;
    }
    bool in_its_view = vec3_dot(actor_gaze(on->emitter), towards_me) > PLAYER_HALF_VIEW_COSINE;
    bool is_npc = on->emitter->kind == ACTOR_NPC;
    note(on, FACTOR_SEES_ME, is_npc ? min_f(sim_awareness(on->sim, on->emitter->id, on->player->id), 1) : in_its_view);
    const MixSettings *settings = mix_settings(on->sim);
    float size_in_view = lerp_f(FAR_STARE_SHARE, 1, nearness(settings, vec3_distance(on->emitter->at, on->player->at)));
    note(on, FACTOR_LOOKS_AT_ME, size_in_view * directness(settings, on->emitter, towards_me));
}

static bool could_see(const Sim *sim, const Actor *player, const Actor *emitter)
{
    return emitter->detectable[SENSE_SIGHT] && actor_can_sense(player, SENSE_SIGHT, sim->now_s);
}

static void exchange_looks(const Attention *on, bool clear)
{
    Track *track = on->track;
    Vec3 towards_it = vec3_unit_or(vec3_sub(actor_eye(on->emitter), actor_eye(on->player)), on->player->facing);
    track->looked_s = on->sim->now_s;
    track->in_view = clear && could_see(on->sim, on->player, on->emitter);
    if (track->in_view) {
        note(on, FACTOR_I_LOOK_AT_IT, directness(mix_settings(on->sim), on->player, towards_it));
    }
    if (clear && track->hint.relation == MIX_ENEMY) {
        note(on, FACTOR_ENEMY, 1);
        meet_its_gaze(on, vec3_scale(towards_it, -1));
    }
}

static float hunting_strength(const Mind *mind, ActorId prey)
{
    if (!mind || mind->level < ALERT_SEARCHING || mind->focus.source != prey) {
        return 0;
    }
    return mind->level == ALERT_ALERT ? 1 : SEARCHING_STRENGTH;
}

void listen_for_hunters(const Sim *sim, ActorId npc)
{
    const Mind *mind = sim_mind(sim, npc);
    const Actor *prey = mind ? actor_find(sim, mind->focus.source) : NULL;
    if (!prey || prey->kind != ACTOR_PLAYER || hunting_strength(mind, prey->id) == 0) {
        return;
    }
    Listener *listener = voice_of(sim, prey->id)->listener;
    uint32_t place =
        mind->focus.in_view ? track_open(sim, prey, actor_get(sim, npc), INFINITY) : track_find(listener, npc);
    if (place != NO_TRACK) {
        factor_raise(sim, listener, place, FACTOR_HUNTING_ME, hunting_strength(mind, prey->id));
    }
}

// ---- Sounds ----

static bool is_shot_at_me(const Attention *on)
{
    const Voice *voice = voice_of(on->sim, on->emitter->id);
    Vec3 aim = on->sim->now_s - voice->aimed_s < 1.5F * on->sim->tick_s ? voice->aim : actor_gaze(on->emitter);
    Vec3 muzzle = actor_eye(on->emitter);
    Vec3 chest = actor_chest(on->player);
    float along_m = vec3_dot(vec3_sub(chest, muzzle), aim);
    Vec3 closest = vec3_add_scaled(muzzle, aim, along_m);
    return along_m > 0 && vec3_distance(closest, chest) <= mix_settings(on->sim)->near_miss_m &&
           !obstacles_blocked(on->sim->obstacles, muzzle, closest, STOPS_BODIES);
}

static void hear_ultimate(const Attention *on)
{
    const Voice *voice = voice_of(on->sim, on->emitter->id);
    float seconds = voice->ultimate_s > 0 ? voice->ultimate_s : mix_settings(on->sim)->ultimate_s;
    if (on->track->ultimate_until_s <= on->sim->now_s) {
        on->listener->standings[on->place].new_threat = THREAT_ULTIMATE;
    }
    on->track->ultimate_until_s = on->sim->now_s + seconds;
}

static bool is_fighting(const SoundKindMix *kind)
{
    return kind->category == CATEGORY_WEAPONS || kind->category == CATEGORY_ABILITIES;
}

static void hear(const Attention *on, const Reception *reception, const SoundKindMix *kind)
{
    const Sound *sound = reception->sound;
    Track *track = on->track;
    // What it throws stands in for it only while nothing better is known.
    if (!sound->detached || (!track->in_view && on->sim->now_s - track->heard_s > 2 * SURVEY_S) || track->route_m < 0) {
        track->source = sound->at;
        take_route(on, &reception->propagation);
    }
    track->heard_s = on->sim->now_s;
    note(on, FACTOR_HEARD, 1);
    note(on, FACTOR_NEAR, nearness(mix_settings(on->sim), reception->propagation.route_m));
    note(on, FACTOR_FIRING, is_fighting(kind));
    note(on, FACTOR_ENEMY, track->hint.relation == MIX_ENEMY);
    note(on, FACTOR_HUNTING_ME, hunting_strength(sim_mind(on->sim, on->emitter->id), on->player->id));
    if (on->sim->now_s - track->looked_s > LOOK_AGAIN_S) {
        exchange_looks(on, has_clear_line(on->sim, on->player, on->emitter));
    }
    if (kind->category == CATEGORY_WEAPONS && !sound->detached && track->hint.relation != MIX_ALLY) {
        note(on, FACTOR_SHOT_AT_ME, is_shot_at_me(on));
    }
    if (kind->ultimate) {
        hear_ultimate(on);
    }
}

// Roughly what a stranger would score, for when the table is full.
static float worth_hearing(const Sim *sim, const Actor *player, const Actor *emitter, const Reception *reception,
                           const SoundKindMix *kind)
{
    const MixSettings *settings = mix_settings(sim);
    const FactorSettings *factors = settings->factors;
    MixRelation relation = mix_relation(sim, player, emitter);
    bool may_threaten = kind->ultimate || voice_of(sim, emitter->id)->script.until_s >= sim->now_s ||
                        (relation != MIX_ALLY && kind->category == CATEGORY_WEAPONS) ||
                        hunting_strength(sim_mind(sim, emitter->id), player->id) > 0;
    float worth = factors[FACTOR_HEARD].weight + (relation == MIX_ENEMY ? factors[FACTOR_ENEMY].weight : 0) +
                  factors[FACTOR_NEAR].weight * nearness(settings, reception->propagation.route_m);
    return may_threaten ? MAX_IMPORTANCE : worth * (relation == MIX_ALLY ? settings->ally_share : 1);
}

void listen_to_sounds(const Sim *sim, const Actor *player, ReceptionList receptions)
{
    for (uint32_t i = 0; i < receptions.count; i++) {
        const Reception *reception = &receptions.items[i];
        const SoundKindMix *kind = &sim->world->sounds.items[reception->sound->kind].mix;
        const Actor *emitter = actor_find(sim, reception->sound->emitter);
        if (is_fighting(kind)) {
            voice_of(sim, player->id)->speaker.disturbed_s = sim->now_s;
        }
        if (!emitter || emitter == player) {
            continue;
        }
        uint32_t place = track_open(sim, player, emitter, worth_hearing(sim, player, emitter, reception, kind));
        if (place != NO_TRACK) {
            Attention on = attend(sim, player, emitter, place);
            hear(&on, reception, kind);
        }
    }
}

// ---- The survey ----

static void survey(const Attention *on, bool clear, Scratch *scratch)
{
    const MixSettings *settings = mix_settings(on->sim);
    Track *track = on->track;
    track->hint.relation = mix_relation(on->sim, on->player, on->emitter);
    exchange_looks(on, clear);
    note(on, FACTOR_HUNTING_ME, hunting_strength(sim_mind(on->sim, on->emitter->id), on->player->id));

    if (track->in_view && on->emitter->life != LIFE_AWAKE) {
        memset(track->memories, 0, sizeof track->memories); // whoever is seen to be down is no danger
    }

    // Its own sounds keep a noisy emitter's route fresh, and a culled one is not worth a search round corners.
    bool quiet = on->sim->now_s - track->heard_s >= SURVEY_S;
    bool watched = track->in_view && on->emitter->kind != ACTOR_PROP && on->emitter->life == LIFE_AWAKE &&
                   vec3_distance(on->emitter->at, on->player->at) <= settings->notice_m;
    if (quiet && (watched || track->hint.bucket != BUCKET_CULL || track->route_m < 0)) {
        track->source = watched ? actor_chest(on->emitter) : track->source;
        refresh_route(on, scratch);
    }
    if (watched) {
        track->known_s = on->sim->now_s;
        note(on, FACTOR_NEAR, nearness(settings, track->route_m));
    }
}

// Tries a few of the characters nearby, and others the next time.
static void notice_strangers(const Sim *sim, const Actor *player, Listener *listener, Scratch *scratch)
{
    sim_actors_near(sim, player->at, mix_settings(sim)->notice_m, &scratch->near);
    uint32_t tries = 0;
    for (uint32_t i = 0; i < scratch->near.count && tries < STRANGERS_PER_SURVEY; i++) {
        uint32_t turn = (i + listener->surveys * STRANGERS_PER_SURVEY) % scratch->near.count;
        const Actor *stranger = actor_find(sim, scratch->near.items[turn]);
        if (!stranger || stranger == player || stranger->kind == ACTOR_PROP || stranger->life != LIFE_AWAKE ||
            !could_see(sim, player, stranger) || track_find(listener, stranger->id) != NO_TRACK) {
            continue;
        }
        tries++;
        if (has_clear_line(sim, player, stranger)) {
            Attention on = attend(sim, player, stranger, track_open(sim, player, stranger, 0));
            survey(&on, true, scratch);
        }
    }
}

void listen_around(const Sim *sim, const Actor *player, Scratch *scratch)
{
    Listener *listener = voice_of(sim, player->id)->listener;
    listener->surveys++;
    for (uint32_t place = 0; place < listener->count; place++) {
        Attention on = attend(sim, player, actor_find(sim, listener->emitters[place]), place);
        bool due = on.track->hint.bucket != BUCKET_CULL || listener->count <= STRANGERS_PER_SURVEY ||
                   (place + listener->surveys) % CULLED_SURVEYED_ONE_IN == 0;
        if (on.emitter && due) {
            survey(&on, has_clear_line(sim, player, on.emitter), scratch);
        }
    }
    if (listener->count + STRANGERS_PER_SURVEY + ROOM_LEFT_FOR_SOUNDS <= MIX_MAX_HINTS) {
        notice_strangers(sim, player, listener, scratch);
    }
    listener->own.acoustics.apparent_at = actor_eye(player);
    acoustics_set_echoes(&listener->own.acoustics, listener_walls(sim, player), NULL, mix_settings(sim));
}

void listen_for_newcomers(const Sim *sim, const Actor *player, Scratch *scratch)
{
    const Listener *listener = voice_of(sim, player->id)->listener;
    for (uint64_t rest = listener->touched; rest; rest &= rest - 1) {
        uint32_t place = (uint32_t)__builtin_ctzll(rest);
        Attention on = attend(sim, player, actor_find(sim, listener->emitters[place]), place);
        if (on.emitter && on.track->route_m < 0) {
            survey(&on, has_clear_line(sim, player, on.emitter), scratch);
        }
    }
}
