// Looking: whom an NPC looks for, how its awareness of each builds, and what it makes of them.
#include "sim/crowd.h"
#include "sim/environment/lighting.h"
#include "sim/factions.h"
#include "sim/props/props.h"
#include "sim/senses/bodies.h"
#include "sim/senses/hearing/ears.h"
#include "sim/senses/sight/sightings.h"
#include "sim/senses/sight/torches.h"
#include "sim/senses/touch/touch.h"

#include <assert.h>

// From the least to the greatest.
typedef enum Interest {
    INTEREST_NONE,
    INTEREST_BYSTANDER,
    INTEREST_NOISE_MAKER, // the harmless source of what it is investigating
    INTEREST_DISTRACTION,
    INTEREST_BODY,
    INTEREST_ENEMY,
} Interest;

// One NPC's look.
typedef struct Look {
    const Sim *sim;
    const Actor *npc;
    const SightSettings *settings;
    Eyes *eyes;
    Mind *mind;
    SimScratch *scratch;
    uint32_t refreshed; // a bit for each sighting that is in view
} Look;

static bool is_noise_maker(const Look *look, const Actor *prop)
{
    const Mind *mind = look->mind;
    return prop->prop->harmless && mind->level > EARSHOT_IDLE && mind->focus.source == prop->id &&
           vec3_distance(look->npc->at, prop->at) < look->npc->traits->hearing.confirm_m &&
           !ears_know_harmless(ears_of(look->sim, look->npc), prop->id);
}

static Interest interest_in(const Look *look, const Actor *target)
{
    if (target == look->npc) {
        return INTEREST_NONE;
    }
    if (target->prop && is_noise_maker(look, target)) {
        return INTEREST_NOISE_MAKER;
    }
    if (target->prop && crowd_prop_is_stirring(target) &&
        !ears_know_harmless(ears_of(look->sim, look->npc), target->id)) {
        return INTEREST_DISTRACTION;
    }
    if (!target->prop && target->life == EARSHOT_LIFE_AWAKE &&
        sim_relation(look->sim, look->npc, target) == RELATION_ENEMY) {
        return INTEREST_ENEMY;
    }
    if (bodies_is_news(look->sim, look->npc, target)) {
        return INTEREST_BODY;
    }
    return look->settings->sees_everyone ? INTEREST_BYSTANDER : INTEREST_NONE;
}

// What can be said without looking; SIGHT_NOTICING for nothing.
static SightVerdict verdict_on_target(const Look *look, const Actor *target, Interest interest)
{
    if (!actor_can_sense(look->npc, EARSHOT_SIGHT, look->sim->now_s)) {
        return SIGHT_BLIND;
    }
    if (!target->detectable[EARSHOT_SIGHT]) {
        return SIGHT_INVISIBLE;
    }
    if (interest != INTEREST_DISTRACTION) {
        return SIGHT_NOTICING;
    }
    const Actor *culprit = blame_culprit(look->sim, target);
    if (culprit && sim_relation(look->sim, look->npc, culprit) != RELATION_ENEMY) {
        return SIGHT_BLAMED;
    }
    return props_is_settling(look->sim, target) ? SIGHT_SETTLING : SIGHT_NOTICING;
}

static Interest interest_held(const Look *look, const Sighting *sighting)
{
    const Actor *held = actor_find(look->sim, sighting->target);
    return held ? interest_in(look, held) : INTEREST_NONE;
}

// What is in view gives way to a greater interest, and an enemy to another at less than half its distance.
static bool gives_way(const Look *look, const Sighting *sighting, const Actor *newcomer, Interest interest)
{
    if (!sighting->in_view) {
        return true;
    }
    Interest held = interest_held(look, sighting);
    if (held != INTEREST_ENEMY || interest != INTEREST_ENEMY) {
        return interest > held;
    }
    Vec3 at = look->npc->at;
    return 2 * vec3_distance(at, newcomer->at) < vec3_distance(at, actor_get(look->sim, sighting->target)->at);
}

// The lower, the sooner a sighting is given up.
static float hold_of(const Look *look, const Sighting *sighting)
{
    return sighting->awareness + (sighting->in_view ? 2 + 2 * (float)interest_held(look, sighting) : 0);
}

// Where a sighting of the newcomer could go, or null.
static Sighting *spare_sighting(const Look *look, const Actor *newcomer, Interest interest)
{
    Eyes *eyes = look->eyes;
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
    Eyes *eyes = look->eyes;
    assert(spare < eyes->sightings + MAX_SIGHTINGS && !sightings_find(eyes, target));
    if (spare == eyes->sightings + eyes->sighting_count) {
        eyes->sighting_count++;
    } else {
        sightings_set_awareness(look->npc, spare, 0, &look->scratch->events);
    }
    *spare = (Sighting){.target = target};
}

static void confirm_harmless(const Look *look, const Actor *prop)
{
    ears_learn_harmless(ears_of(look->sim, look->npc), prop->id);
    mind_stand_down(look->mind);
    ARRAY_PUSH(&look->scratch->events,
               (Event){EVENT_CONFIRMED, .confirmed = {look->npc->id, prop->id, prop->at, false}});
}

static void perceive(const Look *look, const Actor *target, Interest interest, float before, float awareness)
{
    const SightSettings *sight = look->settings;
    bool sure = awareness >= 1;
    Percept percept = {
        EARSHOT_SIGHT,    EARSHOT_CAUSE_SIGHT, target->id,      target->at,
        target->velocity, awareness,           .detects = sure, .yields = before >= (sure ? 1 : sight->suspicious_at)};
    if (interest == INTEREST_DISTRACTION) {
        percept.cause = EARSHOT_CAUSE_DISTRACTION;
        percept.urge = EARSHOT_SEARCHING;
        percept.importance = sight->distraction_importance;
    } else if (interest == INTEREST_ENEMY) {
        percept.cause = sure ? EARSHOT_CAUSE_SIGHT : EARSHOT_CAUSE_GLIMPSE;
        percept.urge = sure ? EARSHOT_ALERT : EARSHOT_SUSPICIOUS;
        percept.importance = sure ? sight->importance : sight->glimpse_importance;
        percept.distance_m = vec3_distance(look->npc->at, target->at);
        percept.has_distance = sure;
    }
    mind_perceive(look->mind, &look->npc->traits->mind, &percept, look->sim->now_s);
}

// The light of an enemy who is not in view counts as a glimpse.
static void look_for_beam(const Look *look, const SightView *view, const Actor *enemy)
{
    Percept percept = {EARSHOT_SIGHT,
                       EARSHOT_CAUSE_GLIMPSE,
                       enemy->id,
                       .certainty = look->settings->suspicious_at,
                       .urge = EARSHOT_SUSPICIOUS,
                       .importance = look->settings->glimpse_importance,
                       .yields = true};
    if (!look->mind->focus.in_view && torches_find_beam(view, enemy, &percept.at)) {
        mind_perceive(look->mind, &look->npc->traits->mind, &percept, look->sim->now_s);
    }
}

static void grow_aware(Look *look, Sighting *sighting, const Actor *target, Interest interest, float rate_per_s)
{
    float before = sighting->awareness;
    sightings_set_awareness(look->npc, sighting, min_f(before + rate_per_s * LOOK_EVERY_S, 1), &look->scratch->events);
    sighting->in_view = true;
    look->refreshed |= 1U << (sighting - look->eyes->sightings);

    bool sure = sighting->awareness >= 1;
    if (interest == INTEREST_BODY) {
        if (sure) {
            bodies_find(look->sim, look->npc, target, &look->scratch->events);
        }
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

static void look_at(Look *look, const SightView *view, const Actor *target)
{
    Interest interest = interest_in(look, target);
    if (interest == INTEREST_NONE) {
        return;
    }
    Sighting *known = sightings_find(look->eyes, target->id);
    Sighting *sighting = known ? known : spare_sighting(look, target, interest);
    if (!sighting) {
        return;
    }
    SightReport report = {look->npc->id, target->id, .verdict = verdict_on_target(look, target, interest)};
    if (report.verdict == SIGHT_NOTICING) {
        view_assess(view, target, known && known->awareness >= 1, &report);
        if (report.verdict != SIGHT_NOTICING && interest == INTEREST_ENEMY && lighting_carried_by(look->sim, target)) {
            look_for_beam(look, view, target);
        }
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

static void explain_shed(const Look *look, const SightView *view, const Actor *target)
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

// A searchlight can fall on the NPC from farther off than it sees.
static float sight_range_m(const Look *look)
{
    return max_f(look->settings->range_m * look->settings->keep_range_share, lighting_longest_carried_m(look->sim));
}

// Into `scratch->near`.
static void find_candidates(const Look *look, float range_m)
{
    const Sim *sim = look->sim;
    const SightSettings *sight = look->settings;
    Groups groups = GROUP_PLAYERS | GROUP_STIRRING_PROPS | GROUP_EVIDENCE | factions_enemies_of(sim, look->npc);
    crowd_find(sim, sight->sees_everyone ? GROUP_ALL : groups, actor_eye(look->npc), range_m, look->scratch);
    const Actor *heard = look->mind->level > EARSHOT_IDLE ? actor_find(sim, look->mind->focus.source) : NULL;
    if (heard && heard->prop && !sight->sees_everyone && !crowd_prop_is_stirring(heard) && !heard->prop->evidence) {
        ARRAY_PUSH(&look->scratch->near, heard->id);
    }
}

// Moves those to the front whom it might see, or whose lamp it might, and returns how many they are.
static uint32_t keep_to_field(const Look *look, const SightView *view)
{
    IdArray *near = &look->scratch->near;
    bool are_lamps_carried = lighting_longest_carried_m(look->sim) > 0;
    uint64_t sure = 0; // by the low bits of their ids, which others share
    for (uint32_t i = 0; i < look->eyes->sighting_count; i++) {
        sure |= (uint64_t)(look->eyes->sightings[i].awareness >= 1) << look->eyes->sightings[i].target % 64;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < near->count; i++) {
        const Actor *target = actor_slot(look->sim, near->items[i]);
        near->items[i] = near->items[kept];
        near->items[kept] = target->id;
        kept += (are_lamps_carried && lighting_carried_by(look->sim, target)) ||
                view_may_hold(view, target, sure >> target->id % 64 & 1);
    }
    return kept;
}

// Of the first `count`, whomever it is already noticing stays, and the nearest of the rest. Those come first, and it
// returns how many they are.
static uint32_t keep_to_budget(const Look *look, uint32_t count)
{
    IdArray *near = &look->scratch->near;
    uint32_t most = strain_budget(look->sim->strain)->strangers_per_look;
    if (count <= most) {
        return count;
    }
    uint32_t noticed = 0;
    for (uint32_t i = 0; i < count; i++) {
        ActorId target = near->items[i];
        if (sightings_find(look->eyes, target)) {
            near->items[i] = near->items[noticed];
            near->items[noticed++] = target;
        }
    }
    uint32_t kept = noticed + crowd_keep_nearest(look->sim, near->items + noticed, count - noticed, most,
                                                 actor_eye(look->npc), -1, look->scratch);
    look->scratch->counts.glances_shed += count - kept;
    return kept;
}

static void look_at_candidates(Look *look)
{
    const IdArray *near = &look->scratch->near;
    SightView view = view_of(look->sim, look->npc, look->scratch);
    view.blockers = look->sim->config.no_shortcuts ? NULL : look->eyes->blockers;
    uint32_t in_field = keep_to_field(look, &view);
    uint32_t kept = keep_to_budget(look, in_field);
    bool takes_all = view.is_explained || look->sim->config.no_shortcuts;
    for (uint32_t i = 0; i < (takes_all ? near->count : kept); i++) {
        if (i < kept || i >= in_field) {
            look_at(look, &view, actor_get(look->sim, near->items[i]));
        } else if (view.is_explained) {
            explain_shed(look, &view, actor_get(look->sim, near->items[i]));
        }
    }
}

// Touch takes its turn with sight, since one search finds the candidates for both.
static void look_around(const Sim *sim, uint32_t item, SimScratch *scratch)
{
    const IdArray *looking = &sim->sight->looking;
    if (item + 2 * NPCS_AHEAD < scratch->end_item) {
        actor_prefetch_mind(sim, looking->items[item + 2 * NPCS_AHEAD]);
        sim_prefetch_sightings(sim, looking->items[item + 2 * NPCS_AHEAD]);
        senses_prefetch_beliefs(&sim->minds[actor_index(looking->items[item + NPCS_AHEAD])]);
    }
    const Actor *npc = actor_get(sim, looking->items[item]);
    Look look = {sim, npc, &npc->traits->sight, eyes_of(sim, npc), actor_mind(sim, npc), .scratch = scratch};
    bool looks = actor_can_sense(npc, EARSHOT_SIGHT, sim->now_s) ||
                 (actor_is_explained(sim, npc) && npc->life == EARSHOT_LIFE_AWAKE);
    bool feels = touch_can_feel(npc);
    scratch->counts.looks += looks;
    sightings_witness_falls(sim, npc, &scratch->events);
    if (looks || feels) {
        find_candidates(&look, max_f(looks ? sight_range_m(&look) : 0, touch_range_m(npc)));
    }
    if (feels) {
        touch_feel_around(sim, npc, LOOK_EVERY_S, scratch);
    }
    if (looks && scratch->near.count > 0) {
        look_at_candidates(&look);
    }
    sightings_fade(sim, npc, look.refreshed, &scratch->events);
}

static void step(Sim *sim)
{
    SightState *sight = sim->sight;
    sight->looking.count = 0;
    const IdArray *npcs = crowd_npcs_by_place(sim);
    ARRAY_RESERVE(&sight->looking, npcs->count);
    for (const ActorId *npc = npcs->items; npc < END_OF(*npcs); npc++) {
        double *next_look_s = &sight->next_look_s[actor_index(*npc)];
        bool is_due = *next_look_s <= sim->now_s; // no branch could foresee this
        *next_look_s += is_due * (double)LOOK_EVERY_S;
        *END_OF(sight->looking) = *npc;
        sight->looking.count += is_due;
    }
    sim_share(sim, sight->looking.count, look_around);
}

static void create(Sim *sim)
{
    sim->sight = NEW(SightState);
    sim->sight->eyes = NEW_ARRAY(Eyes, sim->config.max_actors);
    sim->sight->next_look_s = NEW_ARRAY(double, sim->config.max_actors);
}

static void destroy(Sim *sim)
{
    ARRAY_FREE(&sim->sight->looking);
    free(sim->sight->next_look_s);
    free(sim->sight->eyes);
    free(sim->sight);
}

// Each NPC has its own moment, so that the looks spread evenly over the ticks.
static void spawned(Sim *sim, Actor *actor)
{
    if (actor->kind == EARSHOT_KIND_NPC) {
        *eyes_of(sim, actor) = (Eyes){0};
        sim->sight->next_look_s[actor_index(actor->id)] =
            sim->now_s + random_unit(&(Random){actor->luck}) * LOOK_EVERY_S;
    }
}

const SenseModule SIGHT_SENSE = {
    PHASE_LOOKING,
    step,
    sightings_clear,
    {.create = create, .destroy = destroy, .spawned = spawned, .saved_as = "sight", .archive = sightings_archive}};
