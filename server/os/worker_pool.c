#include "os/worker_pool.h"

#include "base/memory.h"
#include "base/scalar.h"
#include "os/thread.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <uv.h>

enum {
    USUAL_MOST_WORKERS = 4,
    // Each takes about a tenth of a millisecond.
    LOOKS_BEFORE_SLEEP = 200000,
    YIELDS_BEFORE_SLEEP = 400,
};

typedef struct Pool Pool;

typedef struct Helper {
    Pool *pool;
    uint32_t worker;
    uv_thread_t thread;
} Helper;

struct Pool {
    Workers workers; // first, so that a pointer to it is one to the pool
    uv_mutex_t lock;
    uv_cond_t started, finished;
    atomic_uint_fast64_t round;
    atomic_uint busy_count; // helpers that have joined the round and not yet left it
    bool has_items, closing;

    WorkerJob *job;
    void *context;
    uint32_t item_count, batch_size;
    atomic_uint_fast64_t next_item;

    uint32_t helper_count;
    Helper helpers[WORKERS_MAX - 1];
};

static void take_items(Pool *pool, uint32_t worker)
{
    uint64_t first;
    while ((first = atomic_fetch_add(&pool->next_item, pool->batch_size)) < pool->item_count) {
        for (uint64_t item = first; item < first + pool->batch_size && item < pool->item_count; item++) {
            pool->job(pool->context, (uint32_t)item, worker);
        }
    }
}

// Rounds come in quick succession, and a core that has gone idle is slow to wake. Any other work may have the core.
static void linger(Pool *pool, uint64_t last_round)
{
    for (uint32_t yields = 0; yields < YIELDS_BEFORE_SLEEP && pool->round == last_round; yields++) {
        workers_yield_core();
    }
}

static void help(void *argument)
{
    Helper *helper = argument;
    Pool *pool = helper->pool;
    uv_mutex_lock(&pool->lock);
    for (uint64_t last_round = 0; !pool->closing;) {
        if (last_round == pool->round || !pool->has_items) {
            uv_cond_wait(&pool->started, &pool->lock);
            continue;
        }
        last_round = pool->round;
        pool->busy_count++;
        uv_mutex_unlock(&pool->lock);
        take_items(pool, helper->worker);
        uv_mutex_lock(&pool->lock);
        pool->busy_count--;
        uv_cond_signal(&pool->finished);
        uv_mutex_unlock(&pool->lock);
        linger(pool, last_round);
        uv_mutex_lock(&pool->lock);
    }
    uv_mutex_unlock(&pool->lock);
}

// Waits only for helpers that hold an item: one that found no free core in time misses the round. The last item is
// usually done sooner than a sleeping thread could be woken, so it watches for a moment first.
static void end_round(Pool *pool)
{
    for (uint32_t looks = 0; looks < LOOKS_BEFORE_SLEEP && pool->busy_count > 0;) {
        looks++;
    }
    uv_mutex_lock(&pool->lock);
    pool->has_items = false;
    while (pool->busy_count > 0) {
        uv_cond_wait(&pool->finished, &pool->lock);
    }
    uv_mutex_unlock(&pool->lock);
}

static void run_round(Workers *workers, uint32_t item_count, WorkerJob *job, void *context)
{
    if (workers->count == 1 || item_count <= 1) {
        workers_run(NULL, item_count, job, context);
        return;
    }
    Pool *pool = (Pool *)workers;
    uv_mutex_lock(&pool->lock);
    pool->job = job;
    pool->context = context;
    pool->item_count = item_count;
    pool->batch_size = 1 + item_count / (64 * workers->count);
    atomic_store(&pool->next_item, 0);
    pool->has_items = true;
    pool->round++;
    uv_mutex_unlock(&pool->lock);
    uv_cond_broadcast(&pool->started);

    take_items(pool, 0);
    end_round(pool);
}

uint32_t workers_usable_cores(void)
{
    return uv_available_parallelism();
}

uint32_t workers_usual_count(void)
{
    return min_u32(workers_usable_cores(), USUAL_MOST_WORKERS);
}

Workers *workers_create(uint32_t count)
{
    count = count ? count : workers_usable_cores();
    Pool *pool = NEW(Pool);
    uv_mutex_init(&pool->lock);
    uv_cond_init(&pool->started);
    uv_cond_init(&pool->finished);
    while (pool->helper_count + 1 < min_u32(count, WORKERS_MAX)) {
        Helper *helper = &pool->helpers[pool->helper_count];
        *helper = (Helper){.pool = pool, .worker = pool->helper_count + 1};
        if (!thread_start(&helper->thread, help, helper)) {
            break; // fewer threads give the same results
        }
        pool->helper_count++;
    }
    pool->workers = (Workers){pool->helper_count + 1, run_round};
    return &pool->workers;
}

void workers_destroy(Workers *workers)
{
    Pool *pool = (Pool *)workers;
    if (!pool) {
        return;
    }
    uv_mutex_lock(&pool->lock);
    pool->closing = true;
    uv_cond_broadcast(&pool->started);
    uv_mutex_unlock(&pool->lock);
    for (uint32_t i = 0; i < pool->helper_count; i++) {
        uv_thread_join(&pool->helpers[i].thread);
    }
    uv_cond_destroy(&pool->finished);
    uv_cond_destroy(&pool->started);
    uv_mutex_destroy(&pool->lock);
    free(pool);
}
