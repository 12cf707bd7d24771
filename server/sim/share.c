// Sharing a phase among workers, so that the result does not depend on how many there are.
#include "sim/modules.h"

#include <assert.h>

enum {
    // Enough batches that the workers finish together, though one item may cost a hundred times another.
    BATCHES_PER_WORKER = 32,
    FEWEST_ITEMS_TO_SHARE = 8,
};

// Where one batch's events lie.
typedef struct EventBatch {
    uint32_t worker, first_event, end_event;
} EventBatch;

typedef struct Sharing {
    SharedJob *job;
    uint32_t item_count, batch_size;
    ARRAY(EventBatch) batches;
} Sharing;

static void run_batch(void *context, uint32_t batch, uint32_t worker)
{
    const Sim *sim = context;
    Sharing *sharing = sim->sharing;
    SimScratch *scratch = &sim->scratch[worker];
    uint32_t first_event = scratch->events.count;
    scratch->end_item = min_u32((batch + 1) * sharing->batch_size, sharing->item_count);
    for (uint32_t item = batch * sharing->batch_size; item < scratch->end_item; item++) {
        sharing->job(sim, item, scratch);
    }
    sharing->batches.items[batch] = (EventBatch){worker, first_event, scratch->events.count};
}

void sim_share(Sim *sim, uint32_t item_count, SharedJob *job)
{
    assert(!sim->is_shared);
    assert(sim->scratch->events.count == 0); // outside a job, use sim_emit()
    Sharing *sharing = sim->sharing;
    sharing->batch_size = 1 + item_count / (BATCHES_PER_WORKER * workers_count(sim->config.workers));
    uint32_t batch_count = (item_count + sharing->batch_size - 1) / sharing->batch_size;
    assert(batch_count <= sharing->batches.capacity);
    sharing->job = job;
    sharing->item_count = item_count;
    sim->is_shared = true;
    workers_run(item_count >= FEWEST_ITEMS_TO_SHARE ? sim->config.workers : NULL, batch_count, run_batch, sim);
    sim->is_shared = false;

    for (uint32_t i = 0; i < batch_count; i++) {
        EventBatch batch = sharing->batches.items[i];
        for (uint32_t event = batch.first_event; event < batch.end_event; event++) {
            sim_emit(sim, &sim->scratch[batch.worker].events.items[event]);
        }
    }
    for (uint32_t worker = 0; worker < workers_count(sim->config.workers); worker++) {
        sim->scratch[worker].events.count = 0;
    }
}

SimCounts sim_counts(const Sim *sim)
{
    SimCounts sum = {0};
    for (uint32_t worker = 0; worker < workers_count(sim->config.workers); worker++) {
        const SimCounts *counts = &sim->scratch[worker].counts;
        sum.sounds += counts->sounds;
        sum.sounds_dropped += counts->sounds_dropped;
        sum.paths += counts->paths;
        sum.ears_shed += counts->ears_shed;
        sum.steps_thinned += counts->steps_thinned;
        sum.glances_shed += counts->glances_shed;
        sum.looks += counts->looks;
        sum.sight_pairs += counts->sight_pairs;
        sum.sight_rays += counts->sight_rays;
    }
    return sum;
}

static void create(Sim *sim)
{
    sim->sharing = NEW(Sharing);
    ARRAY_RESERVE(&sim->sharing->batches, BATCHES_PER_WORKER * workers_count(sim->config.workers));
    sim->scratch = NEW_ARRAY(SimScratch, workers_count(sim->config.workers));
    for (uint32_t worker = 0; worker < workers_count(sim->config.workers); worker++) {
        sim->scratch[worker] =
            (SimScratch){.worker = worker, .propagator = propagator_create(sim->level, sim->obstacles)};
    }
}

static void destroy(Sim *sim)
{
    for (uint32_t worker = 0; worker < workers_count(sim->config.workers); worker++) {
        SimScratch *scratch = &sim->scratch[worker];
        propagator_destroy(scratch->propagator);
        ARRAY_FREE(&scratch->near);
        ARRAY_FREE(&scratch->more_near);
        ARRAY_FREE(&scratch->keys);
        ARRAY_FREE(&scratch->events);
    }
    free(sim->scratch);
    ARRAY_FREE(&sim->sharing->batches);
    free(sim->sharing);
}

const SimModule SHARING_MODULE = {.create = create, .destroy = destroy};
