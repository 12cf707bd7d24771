#include "saving/saves.h"

#include "sim/saving/hooks.h"
#include "support/testing.h"

Bytes save_of(const Sim *sim, const LoadedWorld *world)
{
    Bytes save = {0};
    Error error;
    Archive *archive = archive_create(world->bake_digest);
    sim_save(sim, archive);
    if (!archive_finish(archive, &save, &error)) {
        fail_msg("%s", error.message);
    }
    return save;
}

Sim *try_to_load(Bytes save, const LoadedWorld *world, const SimConfig *config, Error *error)
{
    Archive *archive = archive_open(save.items, save.count, world->bake_digest, error);
    Sim *sim = archive ? sim_load(world->def, &world->level, config, archive, error) : NULL;
    archive_close(archive);
    return sim;
}

Sim *load(Bytes save, const LoadedWorld *world, const SimConfig *config)
{
    Error error;
    Sim *sim = try_to_load(save, world, config, &error);
    if (!sim) {
        fail_msg("%s", error.message);
    }
    return sim;
}

static void archive_events(Archive *archive, void *sim)
{
    EventList events = sim_events(sim);
    for (uint32_t i = 0; i < events.count; i++) {
        Event event = events.items[i];
        ARCHIVE_VALUE(archive, "event", event.kind, AS_BITS);
        saving_settings(archive, event_table(event.kind), (char *)&event + offsetof(Event, fields));
    }
}

uint64_t digest_of_events(const Sim *sim)
{
    return archive_digest(archive_events, (void *)sim, &(ArchiveScope){0});
}
