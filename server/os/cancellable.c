#include "os/cancellable.h"

#include "base/id_map.h"

#include <setjmp.h>
#include <uv.h>

// A heap that knows its blocks.
typedef struct Tracker {
    MemoryHook hook;
    const MemoryHook *outer;
    uv_mutex_t lock;
    ARRAY(void *) blocks; // one for each address that it has seen; null while that is free
    IdMap places;
} Tracker;

typedef struct Attempt {
    Workers workers; // first, so that a pointer to it is one to the whole
    Workers *inner;
    const atomic_bool *is_cancelled;
    Tracker tracker;
    jmp_buf way_out;
    WorkerJob *job;
    void *context;
} Attempt;

static void track(Tracker *tracker, void *block, bool is_live)
{
    uv_mutex_lock(&tracker->lock);
    uint32_t place = id_map_get(&tracker->places, (uintptr_t)block);
    if (place != NO_ID) {
        tracker->blocks.items[place] = is_live ? block : NULL;
    } else if (is_live) {
        id_map_set(&tracker->places, (uintptr_t)block, tracker->blocks.count);
        ARRAY_PUSH(&tracker->blocks, block);
    }
    uv_mutex_unlock(&tracker->lock);
}

static void *resize_tracked(void *user, void *block, size_t size)
{
    Tracker *tracker = user;
    const MemoryHook *own = memory_use(tracker->outer);
    if (block) {
        track(tracker, block, false); // before another thread can be given its address
    }
    void *resized = memory_resize(NULL, block, size);
    if (resized) {
        track(tracker, resized, true);
    }
    memory_use(own);
    return resized;
}

static void run_item(void *context, uint32_t item, uint32_t worker)
{
    Attempt *attempt = context;
    if (!atomic_load_explicit(attempt->is_cancelled, memory_order_relaxed)) {
        const MemoryHook *outer = memory_use(&attempt->tracker.hook);
        attempt->job(attempt->context, item, worker);
        memory_use(outer);
    }
}

static void run_round(Workers *workers, uint32_t item_count, WorkerJob *job, void *context)
{
    Attempt *attempt = (Attempt *)workers;
    attempt->job = job;
    attempt->context = context;
    workers_run(attempt->inner, item_count, run_item, attempt);
    if (atomic_load(attempt->is_cancelled)) {
        longjmp(attempt->way_out, 1);
    }
}

static bool try_to_finish(Attempt *attempt, const CancellableWork *work)
{
    if (setjmp(attempt->way_out)) {
        return false;
    }
    work->run(work->context, &attempt->workers);
    return true;
}

bool cancellable_run(const CancellableWork *work, Workers *workers, const atomic_bool *is_cancelled)
{
    Attempt attempt = {{workers_count(workers), run_round}, workers, .is_cancelled = is_cancelled};
    Tracker *tracker = &attempt.tracker;
    tracker->hook = (MemoryHook){resize_tracked, tracker};
    uv_mutex_init(&tracker->lock);

    tracker->outer = memory_use(&tracker->hook);
    bool has_finished = try_to_finish(&attempt, work);
    if (!has_finished && work->abandon) {
        work->abandon(work->context);
    }
    memory_use(tracker->outer);

    for (uint32_t i = 0; !has_finished && i < tracker->blocks.count; i++) {
        free(tracker->blocks.items[i]);
    }
    ARRAY_FREE(&tracker->blocks);
    id_map_free(&tracker->places);
    uv_mutex_destroy(&tracker->lock);
    return has_finished;
}
