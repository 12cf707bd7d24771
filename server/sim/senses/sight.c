// Looking: whom an NPC looks for, how its awareness of each builds and fades, and what it makes of them.
#include "sim/crowd.h"
#include "sim/factions.h"
#include "sim/props/props.h"
#include "sim/senses/ears.h"
#include "sim/senses/view.h"

// Every NPC looks this often, at any tick rate and however many there are.
#define LOOK_EVERY_S 0.1F

typedef enum Interest {
    INTEREST_NONE,
    INTEREST_ENEMY,
    INTEREST_BODY,
    INTEREST_DISTRACTION,
    INTEREST_NOISE_MAKER, // the harmless source of what it is investigating
    INTEREST_BYSTANDER,
} Interest;

// One NPC's look.
typedef struct Look {
    const Sim *sim;
    const Actor *npc;
    const SightSettings *settings;
    Perceiver *self;
    Scratch *scratch;
    uint32_t refreshed; // a bit for each sighting that is in view
    ActorId body;
} Look;

static bool is_noise_maker(const Look *look, const Actor *prop)
{
    const Mind *mind = &look->self->mind;
    return prop->prop->harmless && mind->level > ALERT_IDLE && mind->focus.source == prop->id &&
           vec3_distance(look->npc->at, prop->at) < look->npc->traits->hearing.confirm_m &&
           !ears_know_harmless(&look->self->ears, prop->id);
}

static Interest interest_in(const Look *look, const Actor *target)
{
    if (target == look->npc) {
        return INTEREST_NONE;
    }
    if (target->prop && is_noise_maker(look, target)) {
        return INTEREST_NOISE_MAKER;
    }
    if (target->prop && prop_is_stirring(target) && !ears_know_harmless(&look->self->ears, target->id)) {
        return INTEREST_DISTRACTION;
    }
    bool is_enemy = !target->prop && sim_relation(look->sim, look->npc, target) == RELATION_ENEMY;
    if (is_enemy && target->life == LIFE_AWAKE) {
        return INTEREST_ENEMY;
    }
    bool is_found = target->found_by >> look->npc->faction & 1;
    bool is_evidence = target->prop ? target->prop->evidence : !is_enemy && target->life != LIFE_AWAKE;
    if (is_evidence && look->settings->finds_bodies && !is_found) {
        return INTEREST_BODY;
    }
    return look->settings->sees_everyone ? INTEREST_BYSTANDER : INTEREST_NONE;
}

// What can be said without looking; SIGHT_NOTICING for nothing.
static SightVerdict verdict_on_target(const Look *look, const Actor *target, Interest interest)
{
    if (!actor_can_sense(look->npc, SENSE_SIGHT, look->sim->now_s)) {
        return SIGHT_BLIND;
    }
    if (!target->detectable[SENSE_SIGHT]) {
        return SIGHT_INVISIBLE;
    }
    if (interest != INTEREST_DISTRACTION) {
        return SIGHT_NOTICING;
    }
    const Actor *culprit = prop_culprit(look->sim, target);
    if (culprit && sim_relation(look->sim, look->npc, culprit) != RELATION_ENEMY) {
        return SIGHT_BLAMED;
    }
    return prop_is_settling(look->sim, target) ? SIGHT_SETTLING : SIGHT_NOTICING;
}

static Sighting *find_sighting(Eyes *eyes, ActorId target)
{
    for (Sighting *sighting = eyes->sightings; sighting < eyes->sightings + eyes->sighting_count; sighting++) {
        if (sighting->target == target) {
            return sighting;
        }
    }
    return NULL;
}

static void set_awareness(const Look *look, Sighting *sighting, float awareness)
{
    // Rounding up gives the first trace of awareness an event, and its last.
    bool same_tenth =
        ceilf(sighting->awareness * 10) == ceilf(awareness * 10) && (sighting->awareness < 1) == (awareness < 1);
    sighting->awareness = awareness;
    if (!same_tenth) {
        Event event = {EVENT_AWARENESS, .awareness = {look->npc->id, sighting->target, awareness}};
        ARRAY_PUSH(&look->scratch->events, event);
    }
}

// What is in view gives way only to an enemy; and if it is one too, only to one at less than half its distance.
static bool gives_way(const Look *look, const Sighting *sighting, const Actor *newcomer, Interest interest)
{
    if (!sighting->in_view || interest != INTEREST_ENEMY) {
        return !sighting->in_view;
    }
    const Actor *held = actor_find(look->sim, sighting->target);
    return !held || interest_in(look, held) != INTEREST_ENEMY ||
           2 * vec3_distance(look->npc->at, newcomer->at) < vec3_distance(look->npc->at, held->at);
}

// The lower, the sooner a sighting is given up.
static float hold_of(const Look *look, const Sighting *sighting)
{
    const Actor *target = actor_find(look->sim, sighting->target);
    bool is_enemy = target && interest_in(look, target) == INTEREST_ENEMY;
    return sighting->awareness + (sighting->in_view ? 2.0F + 2.0F * (float)is_enemy : 0);
}

// Where a sighting of the newcomer could go, or null.
static Sighting *spare_sighting(const Look *look, const Actor *newcomer, Interest interest)
{
    Eyes *eyes = &look->self->eyes;
    if (eyes->sighting_count < MAX_SIGHTINGS) {
        return &eyes->sightings[eyes->sighting_count];
    }
    Sighting *weakest = NULL;
    for (Sighting *sighting = eyes->sightings; sighting < eyes->sightings + MAX_SIGHTINGS; sighting++) {
        if (gives_way(look, sighting, newcomer, interest) &&
            (!weakest || hold_of(look, sighting) < hold_of(look, weakest))) {
            weakest = sighting;
        }
    }
    return weakest;
}

static void occupy(const Look *look, Sighting *spare, ActorId target)
{
    Eyes *eyes = &look->self->eyes;
    if (spare == eyes->sightings + eyes->sighting_count) {
        eyes->sighting_count++;
    } else {
        set_awareness(look, spare, 0);
    }
    *spare = (Sighting){.target = target};
}

static void confirm_harmless(const Look *look, const Actor *prop)
{
    ears_learn_harmless(&look->self->ears, prop->id);
    mind_stand_down(&look->self->mind);
    ARRAY_PUSH(&look->scratch->events,
               (Event){EVENT_CONFIRMED, .confirmed = {look->npc->id, prop->id, prop->at, false}});
}

static void perceive(const Look *look, const Actor *target, Interest interest, float before, float awareness)
{
    const SightSettings *sight = look->settings;
    bool sure = awareness >= 1;
    Percept percept = {
        SENSE_SIGHT,      CAUSE_SIGHT, target->id,      target->at,
        target->velocity, awareness,   .detects = sure, .yields = before >= (sure ? 1 : sight->suspicious_at)};
    if (interest == INTEREST_DISTRACTION) {
        percept.cause = CAUSE_DISTRACTION;
        percept.urge = ALERT_SEARCHING;
        percept.importance = sight->distraction_importance;
    } else if (interest == INTEREST_ENEMY) {
        percept.cause = sure ? CAUSE_SIGHT : CAUSE_GLIMPSE;
        percept.urge = sure ? ALERT_ALERT : ALERT_SUSPICIOUS;
        percept.importance = sure ? sight->importance : sight->glimpse_importance;
    }
    mind_perceive(&look->self->mind, &look->npc->traits->mind, &percept, look->sim->now_s);
}

static void grow_aware(Look *look, Sighting *sighting, const Actor *target, Interest interest, float rate_per_s)
{
    float before = sighting->awareness;
    set_awareness(look, sighting, min_f(before + rate_per_s * LOOK_EVERY_S, 1));
    sighting->in_view = true;
    look->refreshed |= 1U << (sighting - look->self->eyes.sightings);

    bool sure = sighting->awareness >= 1;
    if (interest == INTEREST_BODY) {
        look->body = sure ? target->id : look->body;
    } else if (interest == INTEREST_NOISE_MAKER && sure) {
        confirm_harmless(look, target);
    } else if (sighting->awareness >= look->settings->suspicious_at) {
        perceive(look, target, interest, before, sighting->awareness);
    }
}

// Unaware, glimpsing, suspicious or sure.
static int stage_of(const Look *look, const Sighting *sighting)
{
    float awareness = sighting->awareness;
    return (awareness > 0) + (awareness >= look->settings->suspicious_at) + (awareness >= 1);
}

static void look_at(Look *look, const View *view, const Actor *target)
{
    Interest interest = interest_in(look, target);
    if (interest == INTEREST_NONE) {
        return;
    }
    Sighting *known = find_sighting(&look->self->eyes, target->id);
    Sighting *sighting = known ? known : spare_sighting(look, target, interest);
    if (!sighting) {
        return;
    }
    SightReport report = {look->npc->id, target->id, .verdict = verdict_on_target(look, target, interest)};
    if (report.verdict == SIGHT_NOTICING) {
        view_assess(view, target, known && known->awareness >= 1, &report);
    }
    bool is_reason = false;
    if (report.verdict == SIGHT_NOTICING) {
        if (!known) {
            occupy(look, known = sighting, target->id);
        }
        int stage = stage_of(look, sighting);
        grow_aware(look, sighting, target, interest, report.rate_per_s);
        is_reason = look->sim->now_s < look->sim->reasons_until_s && stage_of(look, sighting) > stage;
        report.verdict = sighting->awareness >= 1 ? SIGHT_SURE : SIGHT_NOTICING;
    }
    if (is_reason || view->is_explained) {
        report.awareness = known ? known->awareness : 0;
        ARRAY_PUSH(&look->scratch->events, (Event){EVENT_WHY_SIGHT, .why_sight = report});
    }
}

static void explain_shed(const Look *look, const View *view, const Actor *target)
{
    Interest interest = interest_in(look, target);
    if (interest == INTEREST_NONE) {
        return;
    }
    SightReport report = {look->npc->id, target->id, .verdict = verdict_on_target(look, target, interest)};
    if (report.verdict == SIGHT_NOTICING) {
        view_assess(view, target, false, &report);
    }
    report.verdict = report.verdict == SIGHT_NOTICING ? SIGHT_SHED : report.verdict;
    ARRAY_PUSH(&look->scratch->events, (Event){EVENT_WHY_SIGHT, .why_sight = report});
}

// Into `scratch->near`.
static void find_candidates(const Look *look)
{
    const Sim *sim = look->sim;
    const SightSettings *sight = look->settings;
    Groups groups = GROUP_PLAYERS | GROUP_STIRRING_PROPS | GROUP_EVIDENCE | factions_enemies_of(sim, look->npc);
    crowd_find(sim, sight->sees_everyone ? GROUP_ALL : groups, actor_eye(look->npc),
               sight->range_m * sight->keep_range_share, look->scratch);
    const Actor *heard = look->self->mind.level > ALERT_IDLE ? actor_find(sim, look->self->mind.focus.source) : NULL;
    if (heard && heard->prop && !sight->sees_everyone && !prop_is_stirring(heard) && !heard->prop->evidence) {
        ARRAY_PUSH(&look->scratch->near, heard->id);
    }
}

// Whomever it is already noticing stays, and the nearest of the rest. Those come first, and it returns how many they
// are.
static uint32_t keep_to_rations(const Look *look)
{
    IdArray *near = &look->scratch->near;
    uint32_t most = rations_under(look->sim->strain)->strangers_per_look;
    if (near->count <= most) {
        return near->count;
    }
    uint32_t noticed = 0;
    for (uint32_t i = 0; i < near->count; i++) {
        ActorId target = near->items[i];
        if (find_sighting(&look->self->eyes, target)) {
            near->items[i] = near->items[noticed];
            near->items[noticed++] = target;
        }
    }
    uint32_t kept = noticed + crowd_keep_nearest(look->sim, near->items + noticed, near->count - noticed, most,
                                                 actor_eye(look->npc), -1, look->scratch);
    look->scratch->counts.glances_shed += near->count - kept;
    return kept;
}

// The meter of a target that the NPC is sure of stays full until the target is lost.
static void fade_the_rest(const Look *look)
{
    Eyes *eyes = &look->self->eyes;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < eyes->sighting_count; i++) {
        Sighting *sighting = &eyes->sightings[i];
        sighting->in_view = look->refreshed >> i & 1;
        if (!sighting->in_view && !mind_detects(&look->self->mind, sighting->target, SENSE_SIGHT)) {
            set_awareness(look, sighting, max_f(sighting->awareness - LOOK_EVERY_S / look->settings->fade_s, 0));
        }
        if (sighting->in_view || sighting->awareness > 0) {
            eyes->sightings[kept++] = *sighting;
        }
    }
    eyes->sighting_count = kept;
}

static void look_around(const Sim *sim, uint32_t item, Scratch *scratch)
{
    const IdArray *looking = &sim->senses->looking;
    if (item + NPCS_AHEAD < looking->count) {
        perceiver_prefetch(sim, looking->items[item + NPCS_AHEAD]);
    }
    const Actor *npc = actor_get(sim, looking->items[item]);
    Look look = {sim, npc, &npc->traits->sight, perceiver_of(sim, npc), .scratch = scratch};
    scratch->near.count = 0;
    if (actor_can_sense(npc, SENSE_SIGHT, sim->now_s) || (actor_is_explained(sim, npc) && npc->life == LIFE_AWAKE)) {
        scratch->counts.looks++;
        find_candidates(&look);
    }
    if (scratch->near.count > 0) {
        uint32_t kept = keep_to_rations(&look);
        View view = view_of(sim, npc, scratch);
        for (uint32_t i = 0; i < kept; i++) {
            look_at(&look, &view, actor_get(sim, scratch->near.items[i]));
        }
        for (uint32_t i = kept; view.is_explained && i < scratch->near.count; i++) {
            explain_shed(&look, &view, actor_get(sim, scratch->near.items[i]));
        }
    }
    fade_the_rest(&look);
    sim->senses->bodies_seen[item] = look.body;
}

void looking_step(Sim *sim)
{
    Senses *senses = sim->senses;
    senses->looking.count = 0;
    const IdArray *everybody = crowd_by_place(sim);
    for (uint32_t i = 0; i < everybody->count; i++) {
        ActorId npc = everybody->items[i];
        if (senses->next_look_s[actor_index(npc)] <= sim->now_s) {
            senses->next_look_s[actor_index(npc)] += LOOK_EVERY_S;
            ARRAY_PUSH(&senses->looking, npc);
        }
    }
    sim_share(sim, senses->looking.count, look_around);
}

// Each NPC has its own moment, so that the looks spread evenly over the ticks.
void sight_begin(Sim *sim, const Actor *npc)
{
    Random random = {npc->luck};
    sim->senses->next_look_s[actor_index(npc->id)] = sim->now_s + random_unit(&random) * LOOK_EVERY_S;
}

void sight_clear(Sim *sim, const Actor *npc, ActorId target)
{
    Eyes *eyes = &perceiver_of(sim, npc)->eyes;
    for (uint32_t i = eyes->sighting_count; i-- > 0;) {
        if (target == NO_ACTOR || eyes->sightings[i].target == target) {
            sim_emit(sim, &(Event){EVENT_AWARENESS, .awareness = {npc->id, eyes->sightings[i].target, 0}});
            eyes->sightings[i] = eyes->sightings[--eyes->sighting_count];
        }
    }
}

void sim_prefetch_sightings(const Sim *sim, ActorId npc)
{
    __builtin_prefetch(actor_get(sim, npc));
    prefetch(&sim->senses->perceivers[actor_index(npc)].eyes, offsetof(Eyes, sightings[USUAL_BELIEFS]));
}

SightingList sim_sightings(const Sim *sim, ActorId npc)
{
    const Actor *actor = npc_find(sim, npc);
    if (!actor) {
        return (SightingList){0};
    }
    const Eyes *eyes = &perceiver_of(sim, actor)->eyes;
    return (SightingList){eyes->sightings, eyes->sighting_count};
}

float sim_awareness(const Sim *sim, ActorId npc, ActorId target)
{
    const Actor *actor = npc_find(sim, npc);
    const Sighting *sighting = actor ? find_sighting(&perceiver_of(sim, actor)->eyes, target) : NULL;
    return sighting ? sighting->awareness : 0;
}
