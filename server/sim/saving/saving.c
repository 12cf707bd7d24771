#include "sim/saving/saving.h"

#include "sim/crowd.h"
#include "sim/modules.h"
#include "sim/saving/hooks.h"

static const char *name_at(void *sim, const char *among, int32_t place)
{
    if (strcmp(among, DOORS_BY_NUMBER) == 0) {
        return place == NO_DOOR ? NULL : sim_name_text(sim, "doors", sim_door_name(sim, (uint32_t)place));
    }
    return sim_name_text(sim, among, place);
}

static int32_t place_of(void *sim, const char *among, const char *name, uint32_t *guess)
{
    if (strcmp(among, DOORS_BY_NUMBER) == 0) {
        return sim_door_number(sim, place_of(sim, "doors", name, guess));
    }
    int32_t place = name_list_find(world_names(sim_world(sim), among), name, guess);
    bool has_parts = ((const Sim *)sim)->placements; // slots are mapped by the world's names before it has
    return !has_parts || sim_has_name(sim, among, place) ? place : sim_find_name(sim, among, name);
}

// An id that has yet to be given out would come to name somebody else, so it gets a generation that nobody has.
static unsigned find_actor(void *user, Archive *archive, ActorId *id)
{
    const Sim *sim = user;
    const IdArray *slots = &archive_scope(archive)->slots;
    if (*id != NO_ACTOR && actor_index(*id) >= slots->count) {
        archive_refuse(archive, "the save is damaged: it names an actor that it does not have");
        *id = NO_ACTOR;
    }
    if (*id == NO_ACTOR) {
        return 0;
    }
    uint32_t slot = slots->items[actor_index(*id)];
    *id = *id - actor_index(*id) + slot;
    *id = *id > roster_latest_id(sim, slot) ? slot : *id;
    return actor_find(sim, *id) ? 1U << actor_get(sim, *id)->kind : 0;
}

static ArchiveScope scope_of(const Sim *sim)
{
    return (ArchiveScope){(void *)sim, name_at, place_of, find_actor, .now_s = sim->now_s, .ticks_per_saved_tick = 1};
}

void saving_actors(Sim *sim, Archive *archive, const char *key, unsigned kinds, ActorArchiver *archiver)
{
    uint32_t count = 0;
    for (ActorKind kind = 0; kind < COUNT_OF(sim->of_kind); kind++) {
        count += kinds >> kind & 1 ? sim->of_kind[kind].count : 0;
    }
    bool *is_loaded = archive_is_loading(archive) ? NEW_ARRAY(bool, sim->slot_count) : NULL;
    const Actor *latest = NULL;
    for (ArchiveList list = archive_list(archive, key, count, count); archive_next(&list);) {
        while (!is_loaded && !(kinds >> (latest = sim_next_actor(sim, latest))->kind & 1)) {
        }
        ActorId id = latest ? latest->id : NO_ACTOR;
        ARCHIVE_VALUE(archive, "actor", id, AS_NEEDED_ACTOR(kinds));
        if (!is_loaded) {
            archiver(sim, actor_get(sim, id), archive);
        } else if (archive_has_loaded(archive) && !is_loaded[actor_index(id)]) {
            is_loaded[actor_index(id)] = true;
            archiver(sim, actor_get(sim, id), archive);
        }
    }
    free(is_loaded);
}

static void archive_clock(Sim *sim, Archive *archive)
{
    uint32_t tick_hz = sim->config.tick_hz;
    ARCHIVE_VALUE(archive, "tick_hz", tick_hz, AS_INTEGER(1, INT32_MAX));
    archive_scope(archive)->ticks_per_saved_tick = (double)sim->config.tick_hz / tick_hz;

    typedef Sim Self;
    static const SavedField ROWS[] = {
        SAVED(tick, AS_TICK),
        SAVED_AS("seed", config.seed, AS_BITS),
        SAVED(strain, AS_INTEGER(0, STRAIN_MOST)),
        NOT_SAVED(world),
        NOT_SAVED(level),
        NOT_SAVED(config),
        NOT_SAVED(loaded_tick),
        NOT_SAVED(is_loaded),
        NOT_SAVED(now_s),
        NOT_SAVED(tick_s),
        NOT_SAVED(is_shared),
        NOT_SAVED(explained),
        NOT_SAVED(reasons_until_s),
        NOT_SAVED(published),
        NOT_SAVED(scratch),
        NOT_SAVED(watcher),
        NOT_SAVED(watcher_user),
        SAVED_APART(actors),
        SAVED_APART(minds),
        SAVED_APART(slot_count),
        SAVED_APART(of_kind),
        SAVED_APART(obstacles),
        SAVED_APART(events),
        SAVED_APART(seed_counts),
    };
    ARCHIVE_FIELDS(archive, ROWS, sim);
}

static void archive_sim(Archive *archive, void *sim)
{
    archive_clock(sim, archive);
    modules_archive(sim, archive);
}

uint64_t sim_digest(const Sim *sim)
{
    ArchiveScope scope = scope_of(sim);
    return archive_digest(archive_sim, (void *)sim, &scope);
}

void sim_save(const Sim *sim, Archive *archive)
{
    *archive_scope(archive) = scope_of(sim);
    ArchiveGroup outer = archive_enter(archive, "simulation");
    archive_sim(archive, (void *)sim);
    saving_world_actors((Sim *)sim, archive);
    archive_leave(archive, outer);
}

Sim *sim_load(const WorldDef *world, const Level *level, const SimConfig *config, Archive *archive, Error *error)
{
    Sim *sim = sim_allocate(world, config, error);
    if (!sim) {
        return NULL;
    }
    *archive_scope(archive) = scope_of(sim);
    ArchiveGroup outer = archive_enter(archive, "simulation");
    archive_clock(sim, archive);
    archive_scope(archive)->now_s = sim->now_s = (double)sim->tick / sim->config.tick_hz;
    sim->loaded_tick = sim->tick;
    sim->is_loaded = true;
    saving_map_slots(sim, archive);
    sim_create_modules(sim, level);
    modules_archive(sim, archive);
    saving_world_actors(sim, archive);
    archive_leave(archive, outer);
    if (!archive_check(archive, error) || !roster_populate(sim, error)) {
        sim_destroy(sim);
        return NULL;
    }
    crowd_step(sim);
    return sim;
}
