// The events of the commands since the latest step, which the next one publishes.
#include "sim/saving/hooks.h"

// Whoever reads the others trusts that a step has just made them.
static bool could_be_a_commands(const Sim *sim, const Event *event)
{
    switch (event->kind) {
    case EVENT_REMOVED:
        return !actor_find(sim, event->removed.actor);
    case EVENT_PLACED:
    case EVENT_UNPLACED:
        return event->placed.id < FIRST_WORLD_PLACEMENT + (int32_t)sim->world->placed.count;
    case EVENT_SPAWNED:
    case EVENT_LIFE:
    case EVENT_DOOR:
    case EVENT_SOUND:
    case EVENT_SOUND_STOPPED:
    case EVENT_SOUND_DROPPED:
    case EVENT_AWARENESS:
        return true;
    default:
        return false;
    }
}

static void archive_events(Sim *sim, Archive *archive)
{
    uint32_t count = sim->events.count;
    if (archive_is_loading(archive)) {
        sim->events.count = 0; // they are of the spawning that the load has done
    }
    for (ArchiveList list = archive_list(archive, "pending", count, INT32_MAX); archive_next(&list);) {
        Event event = archive_is_loading(archive) ? (Event){.kind = EVENT_KIND_COUNT} : sim->events.items[list.index];
        ARCHIVE_VALUE(archive, "event", event.kind, AS_CHOICE(EVENT_NAMES));
        if (event.kind != EVENT_KIND_COUNT) {
            saving_settings(archive, event_table(event.kind), (char *)&event + offsetof(Event, fields));
        }
        if (archive_has_loaded(archive) && could_be_a_commands(sim, &event)) {
            sim_emit(sim, &event);
        }
    }
}

const SimModule PENDING_EVENTS_MODULE = {.saved_as = "events", .archive = archive_events};
