#include "library/loader.h"

#include "match/scatter.h"
#include "os/thread.h"

static void strike_sim(Loader *loader)
{
    tick_hooks_end_match(&loader->hooks);
    sim_destroy(loader->sim);
    loader->sim = NULL;
}

SimConfig loader_sim_config(const Loader *loader)
{
    const EarshotServerDef *def = loader->options.def;
    const LoadedWorld *world = loader->options.level->world;
    uint32_t actors = world->def->npcs.count + world->def->props.count + def->scattered_npcs + def->max_clients;
    return (SimConfig){.tick_hz = def->tick_hz,
                       .seed = def->seed,
                       .max_actors = min_u32(actors + def->max_hosted_actors, SIM_MAX_ACTORS),
                       .workers = loader->workers};
}

static void build_sim(Loader *loader)
{
    const EarshotServerDef *def = loader->options.def;
    const LoadedWorld *world = loader->options.level->world;
    SimConfig config = loader_sim_config(loader);
    loader->sim = sim_create(world->def, &world->level, &config, &loader->error);
    if (!loader->sim) {
        return;
    }
    tick_hooks_begin_match(&loader->hooks, world, loader->sim);
    if (!scatter_npcs(loader->sim, def->scattered_npcs, &loader->error)) {
        error_prefix(&loader->error, "%s: ", world->name);
        strike_sim(loader);
    }
}

static void load(void *argument)
{
    Loader *loader = argument;
    const EarshotServerDef *def = loader->options.def;
    loader->workers = jobs_create((JobHook){def->run_jobs, def->user}, def->threads);
    tick_hooks_watch(&loader->hooks);
    build_sim(loader);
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
    loader->has_thread = loader->options.in_background && thread_start(&loader->thread, job, loader);
    if (!loader->has_thread) {
        job(loader);
    }
}

bool loader_open(Loader *loader, const LoaderOptions *options, Error *error)
{
    loader->options = *options;
    return tick_hooks_open(&loader->hooks, &loader->options, error);
}

void loader_load(Loader *loader)
{
    start(loader, load);
}

void loader_reload(Loader *loader)
{
    start(loader, renew);
}

void loader_replace(Loader *loader, Sim *sim)
{
    loader_end_match(loader);
    tick_hooks_next_recording(&loader->hooks);
    loader->sim = sim;
    tick_hooks_begin_match(&loader->hooks, loader->options.level->world, sim);
}

bool loader_is_busy(const Loader *loader)
{
    return atomic_load(&loader->is_busy);
}

void loader_end_match(Loader *loader)
{
    join_thread(loader);
    strike_sim(loader);
}

void loader_close(Loader *loader)
{
    tick_hooks_close(&loader->hooks);
    jobs_destroy(loader->workers);
}
