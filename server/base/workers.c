#include "base/workers.h"

uint32_t workers_count(const Workers *workers)
{
    return workers ? workers->count : 1;
}

void workers_run(Workers *workers, uint32_t item_count, WorkerJob *job, void *context)
{
    if (workers) {
        workers->run(workers, item_count, job, context);
        return;
    }
    for (uint32_t item = 0; item < item_count; item++) {
        job(context, item, 0);
    }
}
