#include "loader.h"

#include "match/scatter.h"

#include <string.h>

enum {
    ROOM_FOR_HOSTED_ACTORS = 8192
};

static Sim *build_sim(Loader *loader)
{
    const ServerOptions *options = loader->options;
    const WorldDef *def = loader->world->def;
    uint32_t actors = def->npcs.count + def->props.count + (uint32_t)options->npcs + options->match.max_clients;
    loader->workers = workers_create((uint32_t)options->threads);
    SimConfig config = {.tick_hz = (uint32_t)options->tick_hz,
                        .seed = (uint64_t)options->seed,
                        .max_actors = min_u32(actors + ROOM_FOR_HOSTED_ACTORS, SIM_MAX_ACTORS),
                        .workers = loader->workers};
    Sim *sim = sim_create(def, &loader->world->level, &config, &loader->error);
    if (sim) {
        journal_start(&loader->journal, loader->world, sim);
    }
    if (sim && !scatter_npcs(sim, (uint32_t)options->npcs, &loader->error)) {
        error_prefix(&loader->error, "%s: ", loader->world->name);
        journal_close(&loader->journal);
        sim_destroy(sim);
        return NULL;
    }
    return sim;
}

static void *load(void *argument)
{
    Loader *loader = argument;
    loader->world = world_load_aloud(&loader->options->world, WORLD_ALL, &loader->error);
    loader->sim = loader->world ? build_sim(loader) : NULL;
    atomic_store(&loader->finished, true);
    return NULL;
}

bool loader_start(Loader *loader, const ServerOptions *options, Error *error)
{
    loader->options = options;
    if (!journal_open(&loader->journal, options, error)) {
        return false;
    }
    int cause = pthread_create(&loader->thread, NULL, load, loader);
    if (cause != 0) {
        journal_free(&loader->journal);
    }
    return cause == 0 || FAIL(error, "cannot start a thread: %s", strerror(cause));
}

void loader_free(Loader *loader)
{
    pthread_join(loader->thread, NULL);
    journal_close(&loader->journal);
    if (loader->sim) {
        sim_destroy(loader->sim);
    }
    journal_free(&loader->journal);
    if (loader->world) {
        workers_destroy(loader->workers);
        world_free(loader->world);
    }
}
