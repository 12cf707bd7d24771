// From a sound at an NPC's ear to a percept, or to the reason why not.
#include "sim/crowd.h"
#include "sim/environment/zones.h"
#include "sim/factions.h"
#include "sim/senses/bodies.h"
#include "sim/senses/hearing/ears.h"
#include "sim/senses/hearing/locating.h"
#include "sim/sound/audibility.h"
#include "sim/sound/dispatch.h"
#include "sim/sound/footsteps.h"
#include "sim/sound/pool.h"

enum {
    EARS_STREAM = 0x65617273
};

#define WALKING_M_PER_S 0.3F
#define LIKE_STEPS_DB 5.0F // boots beside shoes, but not a sprint beside a walk
#define WARNING_CERTAINTY 0.6F

// One NPC in one tick.
typedef struct Listening {
    const Sim *sim;
    const Actor *npc;
    const HearingSettings *settings;
    Ears *ears;
    Mind *mind;
    SimScratch *scratch;
    AlertLevel level; // as it was when the sounds arrived
    float ambient_db;
    bool has_reacted;
} Listening;

static Zoning zone_reception(const Listening *listening, const Reception *reception)
{
    float level_db = reception->level_db + reception->sound->detection_gain_db;
    return audibility_zone(listening->settings, listening->level, level_db, reception->propagation.route_m,
                           reception->propagation.loss_db.transmission[BAND_MID]);
}

static bool could_be_step_of(const Sim *sim, const Sound *step, const Actor *walker, float within_m)
{
    return walker->traits && vec3_length(actor_own_velocity(walker)) >= WALKING_M_PER_S &&
           vec3_distance(walker->at, step->at) <= within_m &&
           step->level_db <= footsteps_level_db(sim, walker, step->surface) + LIKE_STEPS_DB;
}

static bool is_taken_for_ally(const Listening *listening, const Sound *sound)
{
    const Sim *sim = listening->sim;
    float within_m = listening->settings->ally_steps_m;
    if (sound->kind != SOUND_FOOTSTEP || within_m == 0 ||
        mind_detects(listening->mind, sound->emitter, EARSHOT_SIGHT)) {
        return false;
    }
    crowd_find(sim, factions_allies_of(sim, listening->npc) | GROUP_PLAYERS, sound->at, within_m, listening->scratch);
    for (uint32_t i = 0; i < listening->scratch->near.count; i++) {
        const Actor *other = actor_get(sim, listening->scratch->near.items[i]);
        if (other != listening->npc && sim_relation(sim, listening->npc, other) == RELATION_ALLY &&
            could_be_step_of(sim, sound, other, within_m)) {
            return true;
        }
    }
    return false;
}

// Whom the NPC can put the sound down to.
static const Actor *source_of(const Sim *sim, const Sound *sound)
{
    return sound->detached ? NULL : actor_find(sim, sound->emitter);
}

static bool is_habitual(const Listening *listening, const Sound *sound, const HearingReport *report)
{
    const SoundKind *kind = sound_kind(listening->sim, sound);
    const Actor *source = source_of(listening->sim, sound);
    bool is_somebody = source && !source->prop && source->life == EARSHOT_LIFE_AWAKE;
    if (!kind->habit_forming || is_somebody) {
        return false;
    }
    Habituation habit = {source ? source->id : NO_ACTOR, sound->at, .importance = kind->importance,
                         .source_db = report->source_db, .heard_s = listening->sim->now_s};
    return ears_are_used_to(listening->ears, listening->settings, habit);
}

// Whether it can be made out at all. Fills in the report's numbers.
static HearingVerdict verdict_on_level(const Listening *listening, const Reception *reception, HearingReport *report)
{
    Zoning zoning = zone_reception(listening, reception);
    if (zoning.threshold_db == INFINITY) {
        return HEARING_TOO_FAR;
    }
    float masking_db = ears_masking_db(listening->ears, listening->settings, reception, listening->sim->now_s);
    report->threshold_db = zoning.threshold_db;
    report->noise_db = max_f(max_f(listening->ambient_db, masking_db), 0);
    report->degree = sound_kind_degree(sound_kind(listening->sim, reception->sound), zoning.degree);
    if (zoning.degree == 0) {
        return HEARING_TOO_QUIET;
    }
    if (report->level_db < listening->ambient_db) {
        return HEARING_DROWNED;
    }
    return report->level_db < masking_db ? HEARING_MASKED : HEARING_HEARD;
}

static float importance_of(const Sim *sim, const Sound *sound, int32_t degree)
{
    return sound_kind(sim, sound)->importance + sim->world->noise.importance_per_degree * (float)degree;
}

// Whether it is worth a thought.
static HearingVerdict verdict_on_meaning(const Listening *listening, const Sound *sound, const HearingReport *report)
{
    if (is_taken_for_ally(listening, sound)) {
        return HEARING_TAKEN_FOR_ALLY;
    }
    if (sound->running && is_habitual(listening, sound, report)) {
        return HEARING_HABITUAL;
    }
    RecentSound recent = {importance_of(listening->sim, sound, report->degree), report->level_db, .at = sound->at};
    HearingVerdict verdict = ears_take_in(listening->ears, listening->settings, recent, listening->sim->now_s);
    return verdict == HEARING_HEARD && !sound->running && is_habitual(listening, sound, report) ? HEARING_HABITUAL
                                                                                                : verdict;
}

static Percept make_percept(const Listening *listening, const Reception *reception, int32_t degree,
                            PositionEstimate guess)
{
    const Sim *sim = listening->sim;
    const Sound *sound = reception->sound;
    const Actor *source = source_of(sim, sound);
    bool distracts = sound->distracts && degree > 0;
    degree = distracts && degree < EARSHOT_SEARCHING ? EARSHOT_SEARCHING : degree;
    Percept percept = {.sense = EARSHOT_HEARING,
                       .cause = distracts ? EARSHOT_CAUSE_DISTRACTION : EARSHOT_CAUSE_SOUND,
                       .source = source ? source->id : UNKNOWN_SOURCE,
                       .at = guess.at,
                       .certainty = guess.certainty,
                       .urge = (AlertLevel)degree,
                       .importance = importance_of(sim, sound, degree),
                       .detects = true,
                       .yields = reception->again || listening->has_reacted};
    if (sound->warns && source && sim_relation(sim, listening->npc, source) == RELATION_ALLY) {
        percept.sense = SENSE_NONE;
        percept.cause = EARSHOT_CAUSE_WARNING;
        percept.source = sound->warned_of;
        percept.at = sound->warned_at;
        percept.certainty = WARNING_CERTAINTY;
        percept.urge = bodies_take_warning(sim, listening->npc, sound->warned_of) ? percept.urge : EARSHOT_IDLE;
    }
    return percept;
}

static void react(Listening *listening, const Reception *reception, HearingReport *report)
{
    const Sim *sim = listening->sim;
    const Sound *sound = reception->sound;
    PositionEstimate guess = locating_estimate(sim, listening->npc, reception, &listening->ears->random);
    Percept percept = make_percept(listening, reception, report->degree, guess);
    report->degree = (int32_t)percept.urge;
    HeardEvent heard = {
        listening->npc->id, sound->kind,        report->level_db, guess.at,      reception->propagation.arrives_from,
        report->degree,     percept.importance, sound->emitter,   sound->game_id};
    ARRAY_PUSH(&listening->scratch->events, (Event){EVENT_HEARD, .heard = heard});

    PerceptResponse response = mind_perceive(listening->mind, &listening->npc->traits->mind, &percept, sim->now_s);
    if (percept.cause == EARSHOT_CAUSE_WARNING && percept.source == listening->mind->focus.source) {
        // What has just been shouted need not be shouted again.
        perceiver_of(sim, listening->npc)->next_shout_s = sim->now_s + listening->npc->traits->shout.every_s;
    }
    listening->has_reacted |= response == RESPONSE_REDIRECTED;
    report->verdict = response == RESPONSE_OCCUPIED ? HEARING_OCCUPIED : report->verdict;
}

static void judge(Listening *listening, const Reception *reception)
{
    const Sound *sound = reception->sound;
    const Propagation *propagation = &reception->propagation;
    HearingReport report = {.npc = listening->npc->id,
                            .emitter = sound->emitter,
                            .kind = sound->kind,
                            .source_db = sound->level_db + sound->detection_gain_db,
                            .level_db = reception->level_db + sound->detection_gain_db,
                            .route_m = propagation->route_m,
                            .walls_db = propagation->loss_db.transmission[BAND_MID],
                            .corners = (int32_t)propagation->bend_count,
                            .reflected_share = losses_reflected_share(&propagation->loss_db, BAND_MID)};
    HearingVerdict on_level = verdict_on_level(listening, reception, &report);
    HearingVerdict on_source = audibility_of_source(listening->sim, listening->npc, sound);
    report.verdict = on_source != HEARING_HEARD ? on_source : on_level;
    if (report.verdict == HEARING_HEARD) {
        report.verdict = reception->is_shed ? HEARING_SHED : verdict_on_meaning(listening, sound, &report);
    }
    report.degree = report.verdict == HEARING_HEARD ? report.degree : 0;
    // A clatter that it is used to is still heard, with no degree. A drone is not even that.
    if (report.verdict == HEARING_HEARD || (report.verdict == HEARING_HABITUAL && !sound->running)) {
        react(listening, reception, &report);
    }
    const Sim *sim = listening->sim;
    if (sim->now_s < sim->reasons_until_s || actor_is_explained(sim, listening->npc)) {
        report.made_at = sound->at;
        report.ear_at = actor_eye(listening->npc);
        ARRAY_PUSH(&listening->scratch->events, (Event){EVENT_WHY_HEARING, .why_hearing = report});
    }
}

static void ring(const Listening *listening, const Reception *reception)
{
    const Sim *sim = listening->sim;
    const Sound *sound = reception->sound;
    if (!reception->is_shed && audibility_matters(sim, listening->npc, sound) &&
        zone_reception(listening, reception).degree > 0) {
        double rings_s = sound->running ? CARRY_RUNNING_S + sim->tick_s : sound_kind(sim, sound)->lifetime_s;
        ears_ring(listening->ears, reception, sim->now_s, sim->now_s + rings_s);
    }
}

static void listen_to_all(const Sim *sim, uint32_t item, SimScratch *scratch)
{
    const IdArray *reached = dispatch_reached_npcs(sim);
    if (item + NPCS_AHEAD < reached->count) {
        ActorId soon = reached->items[item + NPCS_AHEAD];
        actor_prefetch_mind(sim, soon);
        prefetch(&sim->hearing->ears[actor_index(soon)], offsetof(Ears, recent[HEARING_MAX_PER_S / 2]));
        receptions_prefetch(sound_receptions(sim, soon));
    }
    const Actor *npc = actor_get(sim, reached->items[item]);
    Mind *mind = actor_mind(sim, npc);
    Listening listening = {sim,  npc,     &npc->traits->hearing, ears_of(sim, npc),
                           mind, scratch, mind->level,           .ambient_db = zones_noise_db(sim, actor_eye(npc))};
    ReceptionList receptions = sound_receptions(sim, npc->id);
    for (uint32_t i = 0; i < receptions.count; i++) {
        ring(&listening, receptions.items[i]);
    }
    for (uint32_t i = 0; i < receptions.count; i++) {
        if (!receptions.items[i]->sound->only_masks) {
            judge(&listening, receptions.items[i]);
        }
    }
}

static void step(Sim *sim)
{
    sim_share(sim, dispatch_reached_npcs(sim)->count, listen_to_all);
}

static void create(Sim *sim)
{
    sim->hearing = NEW(HearingState);
    sim->hearing->ears = NEW_ARRAY(Ears, sim->config.max_actors);
}

static void destroy(Sim *sim)
{
    free(sim->hearing->ears);
    free(sim->hearing);
}

static void spawned(Sim *sim, Actor *actor)
{
    if (actor->kind == EARSHOT_KIND_NPC) {
        *ears_of(sim, actor) = (Ears){.random = random_stream(actor->luck, EARS_STREAM)};
    }
}

const SenseModule HEARING_SENSE = {
    PHASE_HEARING, step,
    .module = {
        .create = create, .destroy = destroy, .spawned = spawned, .saved_as = "hearing", .archive = ears_archive}};

Audibility sim_audibility(Sim *sim, int32_t kind, Vec3 source, int32_t archetype, Vec3 ear)
{
    const SoundKind *sound = &sim->world->sounds.items[kind];
    const HearingSettings *hearing = &sim->world->archetypes.items[archetype].traits.hearing;
    Propagator *propagator = sim->scratch->propagator;
    propagator_set_source(propagator, source, sound->range_m);
    Audibility answer;
    bool in_range = propagator_reach(propagator, ear, &answer.propagation);
    answer.level_db = sound_level_after(sound, sound->level_db, &answer.propagation);
    Propagation below;
    if (sound->strikes_floor && ear.y < source.y && propagator_strike_floor(propagator, 0) &&
        propagator_reach(propagator, ear, &below) &&
        sound_level_after(sound, sound->level_db, &below) > answer.level_db) {
        answer.propagation = below;
        answer.level_db = sound_level_after(sound, sound->level_db, &below);
    }

    Zoning zoning = audibility_zone(hearing, EARSHOT_IDLE, answer.level_db, answer.propagation.route_m,
                                    answer.propagation.loss_db.transmission[BAND_MID]);
    answer.threshold_db = max_f(min_f(zoning.threshold_db, 200), zones_noise_db(sim, ear));
    answer.heard = in_range && hearing->enabled && zoning.degree > 0 && answer.level_db >= answer.threshold_db;
    answer.degree = answer.heard ? sound_kind_degree(sound, zoning.degree) : 0;
    return answer;
}
