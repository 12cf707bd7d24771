// Reads and bakes a level on a thread of its own.
#include "library/level_state.h"

#include "os/cancellable.h"
#include "os/thread.h"
#include "proto/sized.h"

#include <string.h>

static void note_progress(void *user, const char *stage, float done)
{
    EarshotLevel *level = user;
    monitor_enter(&level->monitor);
    level->done = clamp_f(done, level->done, 0.99F);
    snprintf(level->stage, sizeof level->stage, "%s", stage);
    monitor_leave(&level->monitor);
}

static void drop_world(void *context)
{
    EarshotLevel *level = context;
    world_free(level->world);
    level->world = NULL;
}

static void add_bakes(void *context, Workers *workers)
{
    EarshotLevel *level = context;
    WorldOptions options = {.bakes = WORLD_ALL,
                            .bake = {.workers = workers, .progress = note_progress, .user = level},
                            .no_cache = level->no_cache,
                            .cache_folder = level->cache_folder,
                            .shipped = {level->shipped.items, level->shipped.count}};
    if (!world_add_bakes(level->world, &options, &level->error)) {
        drop_world(level);
    }
}

static void read_and_bake(EarshotLevel *level)
{
    level->read_unix_s = time(NULL);
    level->world = level_read_world(level, (WorldOptions){0}, &level->arena, &level->shipped, &level->error);
    ARRAY_FREE(&level->baked_file);
    if (level->world && !level->is_cancelled) {
        Workers *workers = jobs_create(level->jobs, level->threads);
        cancellable_run(&(CancellableWork){add_bakes, drop_world, level}, workers, &level->is_cancelled);
        jobs_destroy(workers);
    }
}

// Called inside the monitor.
static void finish(EarshotLevel *level, EarshotStatus status)
{
    if (status != EARSHOT_OK && status != EARSHOT_BAD_DATA) {
        error_set(&level->error, "%s", earshot_status_text(status));
    }
    level->failure = status;
    level->done = status == EARSHOT_OK ? 1 : level->done;
    level->state = status == EARSHOT_OK ? EARSHOT_LEVEL_READY : EARSHOT_LEVEL_FAILED;
    monitor_wake(&level->monitor);
}

static void bake(void *argument)
{
    EarshotLevel *level = argument;
    read_and_bake(level);
    EarshotStatus status = level->is_cancelled ? EARSHOT_CANCELLED : level->world ? EARSHOT_OK : EARSHOT_BAD_DATA;
    if (status != EARSHOT_OK) {
        text_mend(level->error.message);
        drop_world(level);
    }
    monitor_enter(&level->monitor);
    finish(level, status);
    monitor_leave(&level->monitor);
}

EarshotStatus earshot_level_bake(EarshotLevel *level)
{
    if (!level) {
        return EARSHOT_INVALID_ARGUMENT;
    }
    USE_MEMORY(&level->memory);
    EarshotStatus status = EARSHOT_OK;
    monitor_enter(&level->monitor);
    if (level->state == EARSHOT_LEVEL_OPEN) {
        level->state = EARSHOT_LEVEL_BAKING;
        snprintf(level->stage, sizeof level->stage, "reading");
        level->has_thread = thread_start(&level->thread, bake, level);
        if (!level->has_thread) {
            status = EARSHOT_SYSTEM_ERROR;
            finish(level, status);
        }
    }
    monitor_leave(&level->monitor);
    return status;
}

EarshotStatus earshot_level_cancel(EarshotLevel *level)
{
    if (!level) {
        return EARSHOT_INVALID_ARGUMENT;
    }
    monitor_enter(&level->monitor);
    level->is_cancelled = true;
    if (level->state == EARSHOT_LEVEL_OPEN) {
        finish(level, EARSHOT_CANCELLED);
    }
    monitor_leave(&level->monitor);
    return EARSHOT_OK;
}

EarshotStatus earshot_level_wait(EarshotLevel *level, EarshotReason *reason)
{
    if (!level) {
        return call_end(EARSHOT_INVALID_ARGUMENT, NULL, reason);
    }
    earshot_level_bake(level);
    monitor_enter(&level->monitor);
    while (level->state == EARSHOT_LEVEL_BAKING) {
        monitor_wait(&level->monitor, INFINITY);
    }
    monitor_leave(&level->monitor);
    return call_end(level->failure, &level->error, reason);
}

EarshotStatus earshot_level_get_progress(const EarshotLevel *level, EarshotProgress *progress)
{
    if (!level) {
        return EARSHOT_INVALID_ARGUMENT;
    }
    Monitor *monitor = (Monitor *)&level->monitor;
    monitor_enter(monitor);
    EarshotProgress ours = {.state = level->state, .done = level->done};
    memcpy(ours.stage, level->stage, sizeof ours.stage);
    monitor_leave(monitor);
    return sized_give(progress, &ours, sizeof ours) ? EARSHOT_OK : EARSHOT_INVALID_ARGUMENT;
}

const char *earshot_level_warning_at(const EarshotLevel *level, uint32_t index)
{
    bool has_it = level && level->state == EARSHOT_LEVEL_READY && index < level->world->warnings.count;
    return has_it ? level->world->warnings.items[index] : NULL;
}
