#include "loader.h"

#include "log.h"
#include "match/scatter.h"
#include "os/clock.h"
#include "os/worker_pool.h"

#define FIRST_PROGRESS_S 0.5
#define PROGRESS_EVERY_S 5.0

static void log_progress(void *user, const char *step, float done)
{
    double *next_s = user;
    if (clock_steady_s() >= *next_s) {
        *next_s = clock_steady_s() + PROGRESS_EVERY_S;
        LOG(LOG_INFO, "baking", FIELDS({"step", .text = step}, {"done", .number = done}), "baking: %.0f%%, %s",
            done * 100, step);
    }
}

static LoadedWorld *load_world(const WorldSource *source, Error *error)
{
    if (log_is_on_terminal()) {
        return world_load_with_progress(source, WORLD_ALL, error);
    }
    double next_s = clock_steady_s() + FIRST_PROGRESS_S;
    WorldOptions options = {.parts = WORLD_ALL, .bake = {.progress = log_progress, .user = &next_s}};
    LoadedWorld *world = world_load(source, &options, error);
    for (uint32_t i = 0; world && i < world->warnings.count; i++) {
        LOG(LOG_WARNING, "world_warning", NO_FIELDS, "%s", world->warnings.items[i]);
    }
    return world;
}

static void strike_sim(Loader *loader)
{
    tick_hooks_end_match(&loader->hooks);
    sim_destroy(loader->sim);
    loader->sim = NULL;
}

static void build_sim(Loader *loader)
{
    const ServerOptions *options = loader->options;
    const WorldDef *def = loader->world->def;
    uint32_t actors = def->npcs.count + def->props.count + (uint32_t)options->npcs + options->match.max_clients;
    SimConfig config = {.tick_hz = (uint32_t)options->tick_hz,
                        .seed = (uint64_t)options->seed,
                        .max_actors = min_u32(actors + MATCH_MAX_HOSTED_ACTORS, SIM_MAX_ACTORS),
                        .workers = loader->workers};
    loader->sim = sim_create(def, &loader->world->level, &config, &loader->error);
    if (!loader->sim) {
        return;
    }
    tick_hooks_begin_match(&loader->hooks, loader->world, loader->sim);
    if (!scatter_npcs(loader->sim, (uint32_t)options->npcs, &loader->error)) {
        error_prefix(&loader->error, "%s: ", loader->world->name);
        strike_sim(loader);
    }
}

static void load(void *argument)
{
    Loader *loader = argument;
    loader->world = load_world(&loader->options->world, &loader->error);
    if (loader->world) {
        loader->workers = workers_create((uint32_t)loader->options->threads);
        tick_hooks_watch(&loader->hooks, loader->world);
        build_sim(loader);
    }
    atomic_store(&loader->is_busy, false);
}

static void renew(void *argument)
{
    Loader *loader = argument;
    strike_sim(loader);
    tick_hooks_next_recording(&loader->hooks);
    build_sim(loader);
    atomic_store(&loader->is_busy, false);
}

static void join_thread(Loader *loader)
{
    if (loader->has_thread) {
        uv_thread_join(&loader->thread);
    }
    loader->has_thread = false;
}

// Where no thread is to be had, the ports wait.
static void start(Loader *loader, void (*job)(void *loader))
{
    join_thread(loader);
    atomic_store(&loader->is_busy, true);
    loader->has_thread = uv_thread_create(&loader->thread, job, loader) == 0;
    if (!loader->has_thread) {
        job(loader);
    }
}

bool loader_open(Loader *loader, const ServerOptions *options, Inspector *inspector, Error *error)
{
    loader->options = options;
    return tick_hooks_open(&loader->hooks, options, inspector, error);
}

void loader_load(Loader *loader)
{
    start(loader, load);
}

void loader_reload(Loader *loader)
{
    start(loader, renew);
}

bool loader_is_busy(const Loader *loader)
{
    return atomic_load(&loader->is_busy);
}

bool loader_close(Loader *loader, Error *error)
{
    join_thread(loader);
    bool was_set = loader->sim;
    *error = loader->error;
    strike_sim(loader);
    tick_hooks_close(&loader->hooks);
    if (loader->world) {
        workers_destroy(loader->workers);
        world_free(loader->world);
    }
    return was_set;
}
