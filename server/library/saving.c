// Saving a server's match as bytes, and loading one in its place.
#include "library/state.h"

#include "match/saving.h"
#include "sim/saving/saving.h"

static bool save(EarshotServer *server, Bytes *bytes, Error *error)
{
    ports_drain(server);
    Archive *archive = archive_create(server->level->world->bake_digest);
    sim_save(server->loader.sim, archive);
    match_save(server->match, archive);
    double until_tick_s = server_until_tick_s(server);
    ARCHIVE_VALUE(archive, "until_tick_s", until_tick_s, AS_TIME);
    return archive_finish(archive, bytes, error);
}

// Clients on other threads or machines can add to the match between the call that measures and the one that takes.
static EarshotStatus give_save(EarshotServer *server, Bytes *made, uint8_t *bytes, uint32_t capacity, uint32_t *length,
                               Error *error)
{
    Bytes *measured = &server->measured_save;
    const Bytes *given = made->count <= capacity ? made : measured;
    bool fits = given->count > 0 && given->count <= capacity;
    *length = fits ? given->count : made->count;
    if (fits) {
        memcpy(bytes, given->items, given->count);
    }
    ARRAY_FREE(measured);
    if (!fits) {
        error_set(error, "the save takes %u bytes, and there is room for %u", made->count, capacity);
        *measured = *made;
        *made = (Bytes){0};
    }
    return fits ? EARSHOT_OK : EARSHOT_TOO_SMALL;
}

EarshotStatus earshot_server_save(EarshotServer *server, uint8_t *bytes, uint32_t capacity, uint32_t *length,
                                  EarshotReason *reason)
{
    if (!server || !length || (!bytes && capacity > 0)) {
        return call_end(EARSHOT_INVALID_ARGUMENT, NULL, reason);
    }
    USE_MEMORY(&server->level->memory);
    Error error;
    Bytes made = {0};
    *length = 0;
    EarshotStatus status = server_require_match(server, &error);
    if (status == EARSHOT_OK) {
        status = save(server, &made, &error) ? give_save(server, &made, bytes, capacity, length, &error)
                                             : EARSHOT_WORLD_FULL;
    }
    ARRAY_FREE(&made);
    return call_end(status, &error, reason);
}

// All that can fail comes before the running match is touched.
static bool load(EarshotServer *server, Archive *archive, Error *error)
{
    const LoadedWorld *world = server->level->world;
    SimConfig config = loader_sim_config(&server->loader);
    double until_tick_s = 0;
    ARCHIVE_VALUE(archive, "until_tick_s", until_tick_s, AS_TIME_WITHIN(0, 1.0 / config.tick_hz));
    Sim *sim = sim_load(world->def, &world->level, &config, archive, error);
    SavedMatch *saved = sim ? match_read_save(archive, error) : NULL;
    if (!saved) {
        sim_destroy(sim);
        return false;
    }
    log_to(server->log, LOG_INFO, "loading_save", FIELDS({"seconds", .number = sim_time_s(sim)}),
           "loading a match that was saved after %.1f s", sim_time_s(sim));
    server_end_match(server);
    loader_replace(&server->loader, sim);
    if (!server->def.sheds_work && sim_strain(sim) > 0) { // nothing would ever lower it
        sim_apply(sim, &(Command){COMMAND_STRAIN, .strain = {0}}, error);
    }
    match_begin_saved(server->match, sim, saved);
    server_run_match(server);
    ticker_resume(server, until_tick_s);
    return true;
}

EarshotStatus earshot_server_load(EarshotServer *server, const uint8_t *bytes, uint32_t length, EarshotReason *reason)
{
    if (!server || (!bytes && length > 0)) {
        return call_end(EARSHOT_INVALID_ARGUMENT, NULL, reason);
    }
    USE_MEMORY(&server->level->memory);
    Error error;
    EarshotStatus status = server_require_match(server, &error);
    if (status == EARSHOT_OK) {
        Archive *archive = archive_open(bytes, length, server->level->world->bake_digest, &error);
        status = archive && load(server, archive, &error) ? EARSHOT_OK : EARSHOT_BAD_DATA;
        archive_close(archive);
    }
    return call_end(status, &error, reason);
}
