#include "library/jobs.h"

#include "base/scalar.h"
#include "library/call.h"
#include "os/worker_pool.h"

#include <stdatomic.h>

typedef struct HookedWorkers {
    Workers workers; // first, so that a pointer to it is one to the whole
    JobHook hook;
} HookedWorkers;

typedef struct Round {
    WorkerJob *job;
    void *context;
    uint32_t item_count;
    const MemoryHook *memory;
    atomic_uint_fast64_t next_item;
} Round;

// Each of the game's jobs is a worker that takes items until none is left. So they may also run one after another.
static void take_items(void *context, uint32_t worker)
{
    Round *round = context;
    USE_MEMORY(round->memory);
    for (uint64_t item; (item = atomic_fetch_add(&round->next_item, 1)) < round->item_count;) {
        round->job(round->context, (uint32_t)item, worker);
    }
}

static void run_round(Workers *workers, uint32_t item_count, WorkerJob *job, void *context)
{
    JobHook hook = ((HookedWorkers *)workers)->hook;
    Round round = {job, context, item_count, .memory = memory_in_use()};
    uint32_t count = min_u32(workers->count, item_count);
    if (count > 1) {
        hook.run(hook.user, take_items, &round, count);
    } else {
        take_items(&round, 0);
    }
}

Workers *jobs_create(JobHook hook, uint32_t count)
{
    if (!hook.run) {
        return workers_create(count);
    }
    HookedWorkers *hooked = NEW(HookedWorkers);
    *hooked = (HookedWorkers){{min_u32(count ? count : workers_usable_cores(), WORKERS_MAX), run_round}, hook};
    return &hooked->workers;
}

void jobs_destroy(Workers *workers)
{
    if (workers && workers->run == run_round) {
        free(workers);
    } else {
        workers_destroy(workers);
    }
}
