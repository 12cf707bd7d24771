#include "sim/sound/carrier.h"

#include "sim/crowd.h"
#include "sim/senses/senses.h"
#include "sim/senses/zones.h"
#include "sim/sound/inboxes.h"
#include "sim/sound/ledger.h"
#include "sim/sound/pacing.h"
#include "sim/sound/pool.h"

// Even a sound that nobody can hear is explained to those this close.
#define NEARBY_M 12.0F

enum {
    LEVEL_CHANGE_TURNS = 10
};

typedef ARRAY(Reception) ReceptionArray;

// A stretch of one worker's array.
typedef struct Stretch {
    uint32_t worker, first, end;
} Stretch;

// A sound that is due.
typedef struct Errand {
    uint64_t order; // the sound's place in the pool is in the low half
    uint32_t paths; // but for those that only explain, which must change nothing
    Stretch ears, receptions;
} Errand;

typedef struct Carrier {
    float faintest_db; // nobody in this world hears less
    ARRAY(Errand) errands;
    IdArray ears_by_worker[WORKERS_MAX];
    ReceptionArray by_worker[WORKERS_MAX];
    Pacing pacing;
    Inboxes inboxes;
    Ledger reached;
} Carrier;

float sound_level_after(const SoundKind *kind, float level_db, const Propagation *propagation)
{
    float loudest_db = -INFINITY;
    for (int band = 0; band < BAND_COUNT; band++) {
        loudest_db = max_f(loudest_db, kind->spectrum_db[band] - propagation->loss_db.total[band]);
    }
    return level_db + loudest_db;
}

static LiveSound *sound_of(const Sim *sim, const Errand *errand)
{
    return &sim->sounds->items[(uint32_t)errand->order];
}

// The listener's part of the decision: would a sound of this level, after this far, be worth its while?
static bool is_audible(const Sim *sim, const Sound *sound, const Actor *listener, float level_db, float route_m)
{
    if (listener->kind == ACTOR_NPC) {
        return hearing_is_keen_enough(sim, listener, level_db + sound->detection_gain_db, route_m);
    }
    return listener->id == sound->emitter || level_db >= sim->world->noise.player_threshold_db;
}

// In a large match some door is always moving, so that is looked into only now and then.
static bool level_has_changed(const Sim *sim, const LiveSound *live)
{
    return live->turns % LEVEL_CHANGE_TURNS == 0 && obstacles_revision(sim->obstacles) != live->carried_revision;
}

// Whether carrying the sound to this listener once more could tell it anything new.
static bool is_news(const Sim *sim, const LiveSound *live, const Actor *listener)
{
    if (live->turns == 0 || live->sound.running) {
        return true;
    }
    double since_s = live->carried_s;
    double deaf_until_s = listener->impaired_until_s[SENSE_HEARING];
    bool changed = listener->strayed_s >= since_s || (deaf_until_s > since_s && deaf_until_s <= sim->now_s) ||
                   level_has_changed(sim, live);
    return changed && !ledger_has(&sim->carrier->reached, live->sound.serial, listener->id);
}

typedef enum Worth {
    WORTH_NOTHING,
    WORTH_EXPLAINING,
    WORTH_A_PATH,
} Worth;

static Worth worth_of(const Sim *sim, const LiveSound *live, const Actor *listener, float range_m)
{
    const Sound *sound = &live->sound;
    bool is_npc = listener->kind == ACTOR_NPC;
    if ((is_npc && listener->id == sound->emitter) || !is_news(sim, live, listener)) {
        return WORTH_NOTHING;
    }
    float direct_m = max_f(vec3_distance(sound->at, actor_eye(listener)) - vec3_length(sound->far_side), 0.01F);
    if (direct_m > range_m) {
        return WORTH_NOTHING;
    }
    bool listens =
        is_npc ? hearing_may_mind(sim, listener, sound) : sim->now_s >= listener->impaired_until_s[SENSE_HEARING];
    // No route does better than the open air.
    if (listens && is_audible(sim, sound, listener, sound->level_db - db_from_amplitude(direct_m), direct_m)) {
        return WORTH_A_PATH;
    }
    return actor_is_explained(sim, listener) ? WORTH_EXPLAINING : WORTH_NOTHING;
}

static Groups groups_in_earshot(const Sim *sim, const LiveSound *live)
{
    const Sound *sound = &live->sound;
    if (live->turns > 0 && !sound->running && !level_has_changed(sim, live)) {
        return GROUP_FRESH_EARS;
    }
    const Actor *culprit = actor_find(sim, sound->culprit);
    if (sim->config.explain || sound_always_masks(sim, sound)) {
        return GROUP_PLAYERS | GROUP_AWAKE_NPCS;
    }
    bool enemies_only = culprit && !sound_kind(sim, sound)->alarms_allies;
    return GROUP_PLAYERS | (enemies_only ? crowd_enemies_of(sim, culprit) : GROUP_AWAKE_NPCS);
}

static float range_of(const Sim *sim, const Sound *sound)
{
    float loudest_db = sound->level_db + max_f(sound->detection_gain_db, 0);
    float open_air_m = amplitude_from_db(loudest_db - sim->carrier->faintest_db);
    return min_f(max_f(open_air_m, NEARBY_M), sound_kind(sim, sound)->range_m);
}

// Keeps, for each of the receptions, the louder of what it holds and what comes from this origin.
static void propagate(const Sim *sim, Vec3 origin, float range_m, Reception *receptions, uint32_t count,
                      Scratch *scratch)
{
    propagator_set_source(scratch->propagator, origin, range_m);
    scratch->counts.paths += count;
    for (Reception *reception = receptions; reception < receptions + count; reception++) {
        const Sound *sound = reception->sound;
        Propagation propagation;
        if (propagator_reach(scratch->propagator, actor_eye(actor_get(sim, reception->listener)), &propagation)) {
            float level_db = sound_level_after(sound_kind(sim, sound), sound->level_db, &propagation);
            if (level_db > reception->level_db) {
                reception->level_db = level_db;
                reception->propagation = propagation;
            }
        }
    }
}

static bool arrives(const Sim *sim, const Reception *reception)
{
    const Sound *sound = reception->sound;
    const Actor *listener = actor_get(sim, reception->listener);
    if (listener->kind == ACTOR_NPC) {
        return hearing_may_mind(sim, listener, sound) &&
               is_audible(sim, sound, listener, reception->level_db, reception->propagation.route_m);
    }
    return is_audible(sim, sound, listener, reception->level_db, 0) &&
           (listener->id == sound->emitter || reception->level_db >= zones_noise_db(sim, actor_eye(listener)));
}

// Drops those that do not arrive, unless they are to be explained, and returns how many are left.
static uint32_t sift(const Sim *sim, Reception *receptions, uint32_t count)
{
    uint32_t kept = 0;
    for (Reception *reception = receptions; reception < receptions + count; reception++) {
        bool is_explained = actor_is_explained(sim, actor_get(sim, reception->listener));
        if (reception->level_db > -INFINITY && (is_explained || arrives(sim, reception))) {
            receptions[kept++] = *reception;
        }
    }
    return kept;
}

// An NPC that explains itself also has a word for its friends' sounds, which the search for ears leaves out.
static void add_the_explained(const Sim *sim, const Sound *sound, float range_m, IdArray *near)
{
    for (const ActorId *id = sim->explained.items; id < END_OF(sim->explained); id++) {
        const Actor *npc = actor_find(sim, *id);
        if (npc && npc->life == LIFE_AWAKE && actor_is_explained(sim, npc) &&
            vec3_distance(npc->at, sound->at) <= range_m) {
            uint32_t place = 0;
            while (place < near->count && near->items[place] != *id) {
                place++;
            }
            if (place == near->count) {
                ARRAY_PUSH(near, *id);
            }
        }
    }
}

static void find_ears(const Sim *sim, uint32_t item, Scratch *scratch)
{
    Errand *errand = &sim->carrier->errands.items[item];
    const LiveSound *live = sound_of(sim, errand);
    IdArray *ears = &sim->carrier->ears_by_worker[scratch->worker];
    uint32_t first = ears->count;
    float range_m = range_of(sim, &live->sound);

    Groups groups = groups_in_earshot(sim, live);
    crowd_find(sim, groups, live->sound.at, range_m + vec3_length(live->sound.far_side), scratch);
    if (groups != GROUP_FRESH_EARS) {
        add_the_explained(sim, &live->sound, range_m, &scratch->near);
    }
    for (uint32_t i = 0; i < scratch->near.count; i++) {
        Worth worth = worth_of(sim, live, actor_get(sim, scratch->near.items[i]), range_m);
        errand->paths += worth == WORTH_A_PATH;
        if (worth != WORTH_NOTHING) {
            ARRAY_PUSH(ears, scratch->near.items[i]);
        }
    }
    errand->ears = (Stretch){scratch->worker, first, ears->count};
}

static void note_carried(const Sim *sim, LiveSound *live)
{
    bool is_new = live->turns == 0;
    if (is_new && !live->sound.running) {
        live->ends_s = sim->now_s + sound_kind(sim, &live->sound)->lifetime_s - 1e-6;
    }
    live->due_s = (is_new ? sim->now_s : live->due_s) + (live->sound.running ? CARRY_RUNNING_S : CARRY_AGAIN_S);
    if (level_has_changed(sim, live)) {
        live->carried_revision = obstacles_revision(sim->obstacles);
    }
    live->turns++;
    live->carried_s = sim->now_s;
}

static void carry(const Sim *sim, uint32_t item, Scratch *scratch)
{
    Errand *errand = &sim->carrier->errands.items[item];
    LiveSound *live = sound_of(sim, errand);
    const Sound *sound = &live->sound;
    ReceptionArray *out = &sim->carrier->by_worker[scratch->worker];
    uint32_t first = out->count;
    float range_m = range_of(sim, sound);

    for (uint32_t i = errand->ears.first; i < errand->ears.end; i++) {
        ActorId listener = sim->carrier->ears_by_worker[errand->ears.worker].items[i];
        ARRAY_PUSH(out, (Reception){sound, listener, sound->running && live->turns > 0, .level_db = -INFINITY});
    }
    if (out->count > first) {
        propagate(sim, sound->at, range_m, out->items + first, out->count - first, scratch);
        if (vec3_length_squared(sound->far_side) > 0) {
            propagate(sim, vec3_add(sound->at, sound->far_side), range_m, out->items + first, out->count - first,
                      scratch);
        }
        out->count = first + sift(sim, out->items + first, out->count - first);
    }
    errand->receptions = (Stretch){scratch->worker, first, out->count};
    note_carried(sim, live);
}

static void prepare(const Sim *sim, LiveSound *live)
{
    Sound *sound = &live->sound;
    if (sound->running) {
        Sound now = sound_from(sim, actor_get(sim, sound->emitter), sound->kind);
        sound->at = now.at;
        sound->speed_m_per_s = now.speed_m_per_s;
        sound->excuse = now.excuse;
        sound->culprit = now.culprit;
        sound->distracts = now.distracts;
        sound->only_masks = live->turns % (uint32_t)(1 / CARRY_RUNNING_S) != 0;
    } else if (live->due_s == 0) {
        live->due_s = sim->now_s; // any wait counts from here
    }
}

// Shell's sort: unlike qsort, it allocates nothing.
static void sort_errands(Errand *errands, uint32_t count)
{
    for (uint32_t gap = count / 2; gap > 0; gap = gap == 2 ? 1 : gap * 5 / 11) {
        for (uint32_t next = gap; next < count; next++) {
            Errand held = errands[next];
            uint32_t place = next;
            for (; place >= gap && errands[place - gap].order > held.order; place -= gap) {
                errands[place] = errands[place - gap];
            }
            errands[place] = held;
        }
    }
}

// The greatest first, so that each listener gets its sounds in that order.
static void list_errands(Sim *sim)
{
    Carrier *carrier = sim->carrier;
    carrier->errands.count = 0;
    for (uint32_t i = 0; i < sim->sounds->count; i++) {
        LiveSound *live = &sim->sounds->items[i];
        if (live->due_s <= sim->now_s + 1e-9) {
            prepare(sim, live);
            ARRAY_PUSH(&carrier->errands, (Errand){.order = (uint64_t)~live->rank << 32 | i});
        }
    }
    sort_errands(carrier->errands.items, carrier->errands.count);
}

// Speech goes with its line and a shot with its aim, and both of those last for one tick.
static bool may_wait(const Sim *sim, const LiveSound *live)
{
    const Sound *sound = &live->sound;
    double chances_had = 1 + round((sim->now_s - live->due_s) * sim->config.tick_hz);
    return live->turns == 0 && !sound->running && chances_had < pacing_chances(sim->config.tick_hz) &&
           sound->kind != SOUND_SPEECH && sound_kind(sim, sound)->mix.category != CATEGORY_WEAPONS;
}

// What cannot wait is paid for first, and then the greatest sounds. The rest stay due.
static void keep_to_budget(Sim *sim)
{
    Carrier *carrier = sim->carrier;
    Errand *errands = carrier->errands.items;
    uint64_t wanted = 0;
    uint64_t spent = 0;
    for (uint32_t i = 0; i < carrier->errands.count; i++) {
        wanted += errands[i].paths;
        spent += may_wait(sim, sound_of(sim, &errands[i])) ? 0 : errands[i].paths;
    }
    uint64_t budget = pacing_budget(&carrier->pacing, wanted, sim->config.tick_hz);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < carrier->errands.count; i++) {
        uint32_t cost = may_wait(sim, sound_of(sim, &errands[i])) ? errands[i].paths : 0;
        if (cost == 0 || spent < budget) {
            spent += cost;
            errands[kept++] = errands[i];
        }
    }
    carrier->errands.count = kept;
    pacing_note(&carrier->pacing, spent, sim->config.tick_hz);
}

static void note(Sim *sim, const LiveSound *live, const Reception *reception)
{
    const Actor *listener = actor_get(sim, reception->listener);
    inboxes_count(&sim->carrier->inboxes, listener);
    bool is_carried_again = !live->sound.running && live->ends_s > live->due_s;
    if (is_carried_again && (!actor_is_explained(sim, listener) || arrives(sim, reception))) {
        ledger_add(&sim->carrier->reached, live->sound.serial, reception->listener, live->ends_s, sim->now_s);
    }
}

static void deliver(Sim *sim, const LiveSound *live, const Reception *reception)
{
    (void)live;
    inboxes_deliver(&sim->carrier->inboxes, reception);
}

static void for_each_reception(Sim *sim, void (*visit)(Sim *sim, const LiveSound *live, const Reception *reception))
{
    const Carrier *carrier = sim->carrier;
    for (uint32_t i = 0; i < carrier->errands.count; i++) {
        const Errand *errand = &carrier->errands.items[i];
        for (uint32_t at = errand->receptions.first; at < errand->receptions.end; at++) {
            visit(sim, sound_of(sim, errand), &carrier->by_worker[errand->receptions.worker].items[at]);
        }
    }
}

void carrier_step(Sim *sim)
{
    Carrier *carrier = sim->carrier;
    for (uint32_t worker = 0; worker < workers_count(sim->config.workers); worker++) {
        carrier->ears_by_worker[worker].count = 0;
        carrier->by_worker[worker].count = 0;
    }
    list_errands(sim);
    sim_share(sim, carrier->errands.count, find_ears);
    keep_to_budget(sim);
    sim_share(sim, carrier->errands.count, carry);

    inboxes_empty(&carrier->inboxes);
    for_each_reception(sim, note);
    inboxes_lay_out(&carrier->inboxes);
    for_each_reception(sim, deliver);
}

const IdArray *carrier_reached_npcs(const Sim *sim)
{
    return &sim->carrier->inboxes.owners[ACTOR_NPC];
}

ReceptionList sound_receptions(const Sim *sim, const Actor *listener)
{
    return inboxes_read(&sim->carrier->inboxes, listener->id);
}

static void find_faintest(Sim *sim, const WorldDef *before)
{
    (void)before;
    const WorldDef *world = sim->world;
    float faintest_db = world->noise.player_threshold_db;
    for (uint32_t i = 0; i < world->archetypes.count; i++) {
        faintest_db = min_f(faintest_db, hearing_faintest_db(&world->archetypes.items[i].traits.hearing));
    }
    for (uint32_t i = 0; i < world->npcs.count; i++) {
        faintest_db = min_f(faintest_db, hearing_faintest_db(&world->npcs.items[i].traits.hearing));
    }
    sim->carrier->faintest_db = faintest_db;
}

static void create(Sim *sim)
{
    sim->carrier = NEW(Carrier);
    find_faintest(sim, NULL);
    inboxes_init(&sim->carrier->inboxes, sim->config.max_actors);
}

static void destroy(Sim *sim)
{
    Carrier *carrier = sim->carrier;
    for (int worker = 0; worker < WORKERS_MAX; worker++) {
        ARRAY_FREE(&carrier->ears_by_worker[worker]);
        ARRAY_FREE(&carrier->by_worker[worker]);
    }
    ARRAY_FREE(&carrier->errands);
    inboxes_free(&carrier->inboxes);
    ledger_free(&carrier->reached);
    free(carrier);
}

const SimPart CARRIER_PART = {.create = create, .destroy = destroy, .retuned = find_faintest};
