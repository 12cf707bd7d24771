#include "sim/sound/dispatch.h"

#include "sim/saving/hooks.h"
#include "sim/sound/audibility.h"
#include "sim/sound/inboxes.h"
#include "sim/sound/pacing.h"
#include "sim/sound/path_ends.h"
#include "sim/sound/reception.h"

#include <assert.h>

enum {
    TURNS_PER_MINDING = 4, // NPCs mind a running sound once a second
    STAGGER_STEPS = 15,
    EARS_PER_BATCH = 128,
};

typedef ARRAY(Reception) ReceptionArray;

// A stretch of one worker's array.
typedef struct WorkerRange {
    uint32_t worker, first, end;
} WorkerRange;

// A sound that is due.
typedef struct DispatchJob {
    uint32_t place; // of the sound, in the pool
    uint32_t paths; // but for those that only explain, which must change nothing
    uint32_t shed;  // of those, the first so many
    float range_m;
    uint32_t stagger; // its place among the running sounds that start in this tick
    bool waits;       // for a later tick
    WorkerRange ears;
    uint32_t first_batch, end_batch;
} DispatchJob;

// Some of a job's ears. One shot can reach thousands, and would otherwise keep one worker busy while the others wait.
typedef struct EarBatch {
    const DispatchJob *job;
    uint32_t first_ear, end_ear; // among the job's
    WorkerRange receptions;
} EarBatch;

typedef struct WorkerResults {
    IdArray ears;
    ReceptionArray receptions;
    char apart[CACHE_LINE_BYTES]; // from the next worker's
} WorkerResults;

typedef struct SoundDispatch {
    Listeners audience;
    ARRAY(DispatchJob) jobs; // the greatest first, so that each listener gets its sounds in that order
    KeyArray tour;           // the jobs by place, which is the order of the work
    ARRAY(EarBatch) batches; // in the tour's order
    WorkerResults by_worker[WORKERS_MAX];
    Pacing pacing;
    Inboxes inboxes;
} SoundDispatch;

static LiveSound *sound_of(const Sim *sim, const DispatchJob *job)
{
    return &sim->sounds->items[job->place];
}

static DispatchJob *job_on_tour(const Sim *sim, uint32_t item)
{
    return &sim->dispatch->jobs.items[(uint32_t)sim->dispatch->tour.items[item]];
}

static void find_ears(const Sim *sim, uint32_t item, SimScratch *scratch)
{
    DispatchJob *job = job_on_tour(sim, item);
    IdArray *ears = &sim->dispatch->by_worker[scratch->worker].ears;
    uint32_t first = ears->count;
    EarCounts counts = audience_find(sim, &sim->dispatch->audience, sound_of(sim, job), ears, scratch);
    job->paths = counts.paths;
    job->shed = counts.shed;
    job->range_m = counts.range_m;
    job->ears = (WorkerRange){scratch->worker, first, ears->count};
}

// Running sounds that start together, as a level's radios do, would otherwise all be due in the same ticks for ever.
static void stagger(LiveSound *live, uint32_t place)
{
    live->due_s -= CARRY_RUNNING_S * (place % STAGGER_STEPS) / STAGGER_STEPS;
    live->turns += place / STAGGER_STEPS % TURNS_PER_MINDING;
}

static void note_carried(const Sim *sim, LiveSound *live)
{
    bool is_new = live->turns == 0;
    if (is_new && !live->sound.running) {
        live->ends_s = sim->now_s + sound_kind(sim, &live->sound)->lifetime_s - 1e-6;
    }
    live->due_s = (is_new ? sim->now_s : live->due_s) + (live->sound.running ? CARRY_RUNNING_S : CARRY_AGAIN_S);
    if (audience_level_has_changed(sim, live)) {
        live->carried_revision = obstacles_revision(sim->obstacles);
    }
    live->turns++;
    live->carried_s = sim->now_s;
}

static void list_batches(const Sim *sim)
{
    SoundDispatch *dispatch = sim->dispatch;
    dispatch->batches.count = 0;
    for (uint32_t item = 0; item < dispatch->tour.count; item++) {
        DispatchJob *job = job_on_tour(sim, item);
        uint32_t ear_count = job->waits ? 0 : job->ears.end - job->ears.first;
        assert(job->waits || job->paths + job->shed <= ear_count);
        job->first_batch = dispatch->batches.count;
        for (uint32_t first = 0; first < ear_count; first += EARS_PER_BATCH) {
            ARRAY_PUSH(&dispatch->batches,
                       (EarBatch){job, first, .end_ear = min_u32(first + EARS_PER_BATCH, ear_count)});
        }
        job->end_batch = dispatch->batches.count;
    }
}

static void carry(const Sim *sim, uint32_t item, SimScratch *scratch)
{
    SoundDispatch *dispatch = sim->dispatch;
    EarBatch *batch = &dispatch->batches.items[item];
    const DispatchJob *job = batch->job;
    const LiveSound *live = sound_of(sim, job);
    const ActorId *ears = &dispatch->by_worker[job->ears.worker].ears.items[job->ears.first];
    ReceptionArray *out = &dispatch->by_worker[scratch->worker].receptions;
    uint32_t first = out->count;

    for (uint32_t i = batch->first_ear; i < batch->end_ear; i++) {
        sim_prefetch(sim, ears[i]);
        ARRAY_PUSH(out, (Reception){&live->sound, ears[i], live->sound.running && live->turns > 0,
                                    .level_db = -INFINITY, .is_shed = i >= job->paths && i < job->paths + job->shed});
    }
    out->count = first + receptions_find(sim, &dispatch->audience, job->range_m, out->items + first, out->count - first,
                                         scratch);
    batch->receptions = (WorkerRange){scratch->worker, first, out->count};
}

static void schedule_again(const Sim *sim)
{
    for (const DispatchJob *job = sim->dispatch->jobs.items; job < END_OF(sim->dispatch->jobs); job++) {
        if (!job->waits) {
            note_carried(sim, sound_of(sim, job));
            stagger(sound_of(sim, job), job->stagger);
        }
    }
}

static void prepare(const Sim *sim, LiveSound *live)
{
    Sound *sound = &live->sound;
    sound->under_way = !sound->running && live->turns > 0;
    if (sound->running) {
        Sound now = sound_from(sim, actor_get(sim, sound->emitter), sound->kind);
        sound->at = now.at;
        sound->speed_m_per_s = now.speed_m_per_s;
        sound->ignore_reason = now.ignore_reason;
        sound->culprit = now.culprit;
        sound->distracts = now.distracts;
        sound->only_masks = live->turns % TURNS_PER_MINDING != 0;
    } else if (live->due_s == 0) {
        live->due_s = sim->now_s; // any wait counts from here
    }
}

static void list_jobs(Sim *sim)
{
    SoundDispatch *dispatch = sim->dispatch;
    KeyArray *by_rank = &sim->scratch->keys;
    by_rank->count = dispatch->jobs.count = 0;
    for (uint32_t i = 0; i < sim->sounds->count; i++) {
        LiveSound *live = &sim->sounds->items[i];
        if (live->due_s <= sim->now_s + 1e-9) {
            prepare(sim, live);
            ARRAY_PUSH(by_rank, (uint64_t)~live->rank << 32 | i);
        }
    }
    sort_keys(by_rank);
    dispatch->tour.count = 0;
    for (uint32_t i = 0, started = 0; i < by_rank->count; i++) {
        DispatchJob job = {.place = (uint32_t)by_rank->items[i]};
        const LiveSound *live = sound_of(sim, &job);
        job.stagger = live->sound.running && live->turns == 0 ? started++ : 0;
        ARRAY_PUSH(&dispatch->jobs, job);
        ARRAY_PUSH(&dispatch->tour, (uint64_t)spatial_hash_place_key(live->sound.at) << 32 | i);
    }
    sort_keys(&dispatch->tour);
}

// Speech goes with its line and a shot with its aim, and both of those last for one tick.
static bool may_wait(const Sim *sim, const LiveSound *live)
{
    const Sound *sound = &live->sound;
    double chances_had = 1 + round((sim->now_s - live->due_s) * sim->config.tick_hz);
    return live->turns == 0 && !sound->running && chances_had < pacing_chances(sim->config.tick_hz) &&
           sound->kind != SOUND_SPEECH && sound_kind(sim, sound)->mix.category != EARSHOT_CATEGORY_WEAPONS;
}

// What cannot wait is paid for first, and then the greatest sounds. The rest stay due.
static void keep_to_budget(Sim *sim)
{
    SoundDispatch *dispatch = sim->dispatch;
    DispatchJob *jobs = dispatch->jobs.items;
    uint64_t wanted = 0;
    uint64_t spent = 0;
    for (uint32_t i = 0; i < dispatch->jobs.count; i++) {
        wanted += jobs[i].paths;
        spent += may_wait(sim, sound_of(sim, &jobs[i])) ? 0 : jobs[i].paths;
    }
    uint64_t budget = pacing_budget(&dispatch->pacing, wanted, sim->config.tick_hz);
    for (uint32_t i = 0; i < dispatch->jobs.count; i++) {
        uint32_t cost = may_wait(sim, sound_of(sim, &jobs[i])) ? jobs[i].paths : 0;
        jobs[i].waits = cost > 0 && spent >= budget;
        spent += jobs[i].waits ? 0 : cost;
    }
    pacing_note(&dispatch->pacing, spent, sim->config.tick_hz);
}

static bool is_carried_again(const LiveSound *live)
{
    return !live->sound.running && live->ends_s > live->due_s;
}

static void expect(Sim *sim, const LiveSound *live, const Reception *reception)
{
    inboxes_count(&sim->dispatch->inboxes, reception);
    if (is_carried_again(live)) {
        heard_set_prefetch(&sim->dispatch->audience.reached, live->sound.serial, reception->listener);
    }
}

static void deliver(Sim *sim, const LiveSound *live, const Reception *reception)
{
    inboxes_deliver(&sim->dispatch->inboxes, reception);
    if (is_carried_again(live) && reception->arrives) {
        heard_set_add(&sim->dispatch->audience.reached, live->sound.serial, reception->listener, live->ends_s,
                      sim->now_s);
    }
}

static void for_each_reception(Sim *sim, void (*visit)(Sim *sim, const LiveSound *live, const Reception *reception))
{
    const SoundDispatch *dispatch = sim->dispatch;
    for (uint32_t i = 0; i < dispatch->jobs.count; i++) {
        const DispatchJob *job = &dispatch->jobs.items[i];
        for (uint32_t batch = job->first_batch; batch < job->end_batch; batch++) {
            WorkerRange range = dispatch->batches.items[batch].receptions;
            for (uint32_t at = range.first; at < range.end; at++) {
                visit(sim, sound_of(sim, job), &dispatch->by_worker[range.worker].receptions.items[at]);
            }
        }
    }
}

void dispatch_step(Sim *sim)
{
    SoundDispatch *dispatch = sim->dispatch;
    for (uint32_t worker = 0; worker < workers_count(sim->config.workers); worker++) {
        dispatch->by_worker[worker].ears.count = dispatch->by_worker[worker].receptions.count = 0;
    }
    list_jobs(sim);
    sim_share(sim, dispatch->jobs.count, find_ears);
    keep_to_budget(sim);
    list_batches(sim);
    sim_share(sim, dispatch->batches.count, carry);
    schedule_again(sim);

    inboxes_empty(&dispatch->inboxes);
    for_each_reception(sim, expect);
    inboxes_lay_out(&dispatch->inboxes);
    for_each_reception(sim, deliver);
}

void dispatch_thin_steps(Sim *sim, StepFilter *is_murmur)
{
    sim->dispatch->audience.is_murmur = is_murmur;
}

const IdArray *dispatch_reached_npcs(const Sim *sim)
{
    return &sim->dispatch->inboxes.owners[EARSHOT_KIND_NPC];
}

ReceptionList sound_receptions(const Sim *sim, ActorId listener)
{
    return inboxes_read(&sim->dispatch->inboxes, listener);
}

static void find_faintest(Sim *sim)
{
    const WorldDef *world = sim->world;
    float faintest_db = world->noise.player_threshold_db;
    for (uint32_t i = 0; i < world->archetypes.count; i++) {
        faintest_db = min_f(faintest_db, audibility_faintest_db(&world->archetypes.items[i].traits.hearing));
    }
    for (uint32_t i = 0; i < world->npcs.count; i++) {
        faintest_db = min_f(faintest_db, audibility_faintest_db(&world->npcs.items[i].traits.hearing));
    }
    for (const PartDef *part = world->parts.items; part < END_OF(world->parts); part++) {
        for (const NpcDef *npc = part->contents.npcs.items; npc < END_OF(part->contents.npcs); npc++) {
            faintest_db = min_f(faintest_db, audibility_faintest_db(&npc->traits.hearing));
        }
    }
    sim->dispatch->audience.faintest_db = faintest_db;
}

static void retuned(Sim *sim, const WorldDef *before)
{
    (void)before;
    find_faintest(sim);
    path_ends_reset(sim);
}

static void create(Sim *sim)
{
    sim->dispatch = NEW(SoundDispatch);
    retuned(sim, NULL);
    inboxes_init(&sim->dispatch->inboxes, sim->config.max_actors);
}

static void destroy(Sim *sim)
{
    SoundDispatch *dispatch = sim->dispatch;
    for (int worker = 0; worker < WORKERS_MAX; worker++) {
        ARRAY_FREE(&dispatch->by_worker[worker].ears);
        ARRAY_FREE(&dispatch->by_worker[worker].receptions);
    }
    ARRAY_FREE(&dispatch->jobs);
    ARRAY_FREE(&dispatch->tour);
    ARRAY_FREE(&dispatch->batches);
    inboxes_free(&dispatch->inboxes);
    heard_set_free(&dispatch->audience.reached);
    free(dispatch);
}

static void archive_dispatch(Sim *sim, Archive *archive)
{
    typedef SoundDispatch Self;
    static const SavedField ROWS[] = {
        SAVED_AS("usual_paths", pacing.usual_paths, AS_FLOAT(0, 1e9)),
        SAVED_APART(audience.reached),
        NOT_SAVED(audience.faintest_db),
        NOT_SAVED(audience.is_murmur),
        NOT_SAVED(jobs),
        NOT_SAVED(tour),
        NOT_SAVED(batches),
        NOT_SAVED(by_worker),
        NOT_SAVED(inboxes),
    };
    ARCHIVE_FIELDS(archive, ROWS, sim->dispatch);
    heard_set_archive(&sim->dispatch->audience.reached, sim->now_s, archive);
}

const SimModule DISPATCH_MODULE = {
    .create = create, .destroy = destroy, .retuned = retuned, .saved_as = "dispatch", .archive = archive_dispatch};
