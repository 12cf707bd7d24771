// Sorts what a host is told into what waits for each of its players.
#include "sorter.h"

#include "proto/envelope.h"

// A game that has stopped asking for a listener's packs should not pay for them.
#define IDLE_S 5.0

enum {
    MAX_LISTENERS = 1 << 16,
    MAX_WAITING = 1024,
    MAX_WAITING_BEFORE_MINOR = 128,
};

Sorter sorter_create(Allocator allocator)
{
    Sorter sorter = {.listeners = rows_create(allocator, sizeof(Listener), MAX_LISTENERS)};
    crypto_random(&sorter.stream, sizeof sorter.stream);
    return sorter;
}

void sorter_drop(Sorter *sorter, EarshotId id)
{
    Listener *listener = rows_find(&sorter->listeners, id);
    if (listener) {
        rows_free(&listener->emitters);
        allocator_resize(sorter->listeners.allocator, listener->waiting, 0);
        rows_remove(&sorter->listeners, id);
    }
}

void sorter_free(Sorter *sorter)
{
    while (sorter->listeners.count) {
        sorter_drop(sorter, (EarshotId)((const Listener *)rows_at(&sorter->listeners, 0))->key);
    }
    rows_free(&sorter->listeners);
}

void sorter_drop_idle(Sorter *sorter, double awake_s)
{
    for (uint32_t i = sorter->listeners.count; i-- > 0;) {
        const Listener *listener = rows_at(&sorter->listeners, i);
        if (awake_s - listener->asked_s > IDLE_S) {
            sorter_drop(sorter, (EarshotId)listener->key);
        }
    }
}

void sorter_note_hint(Sorter *sorter, const EarshotHint *hint)
{
    Listener *listener = rows_find(&sorter->listeners, hint->listener);
    Emitter *emitter = listener ? rows_find_or_add(&listener->emitters, hint->emitter) : NULL;
    if (emitter) {
        emitter->changed = true;
    }
}

Listener *sorter_listener(Sorter *sorter, EarshotId id, const Mirror *hints)
{
    Listener *listener = rows_find_or_add(&sorter->listeners, id);
    if (listener && !listener->emitters.row_size) {
        listener->emitters = rows_create(sorter->listeners.allocator, sizeof(Emitter), STATE_MAX_ROWS);
        for (uint32_t i = 0; i < hints->rows.count; i++) {
            const EarshotHint *hint = mirror_at(hints, i);
            if (hint->listener == id) {
                sorter_note_hint(sorter, hint);
            }
        }
    }
    return listener;
}

// The events of a running sound must keep their order, so none is minor.
bool event_is_minor(const EarshotEvent *event)
{
    const EarshotSoundEvent *sound = &event->as.sound;
    return event->type == EARSHOT_EVENT_SOUND &&
           (sound->hint.bucket == EARSHOT_BUCKET_LOW || sound->hint.bucket == EARSHOT_BUCKET_CULL) &&
           !(sound->sound.flags & (EARSHOT_SOUND_ULTIMATE | EARSHOT_SOUND_RUNNING | EARSHOT_SOUND_STOPPED));
}

static void enqueue(const Sorter *sorter, Listener *listener, const EarshotEvent *event, double now_s)
{
    if (!listener || listener->waiting_count >= (event_is_minor(event) ? MAX_WAITING_BEFORE_MINOR : MAX_WAITING)) {
        return;
    }
    if (listener->waiting_count == listener->waiting_capacity) {
        uint32_t capacity = listener->waiting_capacity ? 2 * listener->waiting_capacity : 16;
        Waiting *waiting = allocator_resize(sorter->listeners.allocator, listener->waiting, capacity * sizeof *waiting);
        if (!waiting) {
            return;
        }
        listener->waiting = waiting;
        listener->waiting_capacity = capacity;
    }
    listener->waiting[listener->waiting_count++] = (Waiting){now_s, *event};
}

static bool may_be_told(EarshotId listener, const EarshotEvent *event, const Mirror *known)
{
    const EarshotPercept *percept = &event->as.percept;
    const EarshotKnown *seen = NULL;
    switch (event->type) {
    case EARSHOT_EVENT_ALERT:
        return mirror_find(known, state_key(listener, event->as.alert.npc));
    case EARSHOT_EVENT_BARK:
        return mirror_find(known, state_key(listener, event->as.bark.npc));
    case EARSHOT_EVENT_LIFE:
        seen = mirror_find(known, state_key(listener, event->as.life.actor));
        return event->as.life.actor == listener || (seen && seen->knowledge == EARSHOT_IN_VIEW);
    default:
        return (percept->what == EARSHOT_SEEN || percept->what == EARSHOT_LOST) && percept->target == listener &&
               mirror_find(known, state_key(listener, percept->npc));
    }
}

void sorter_note_event(Sorter *sorter, const EarshotEvent *event, const Mirror *known, double now_s)
{
    switch (event->type) {
    case EARSHOT_EVENT_SOUND:
        enqueue(sorter, rows_find(&sorter->listeners, event->as.sound.sound.listener), event, now_s);
        break;
    case EARSHOT_EVENT_LINE:
        enqueue(sorter, rows_find(&sorter->listeners, event->as.line.listener), event, now_s);
        break;
    case EARSHOT_EVENT_ALERT:
    case EARSHOT_EVENT_BARK:
    case EARSHOT_EVENT_LIFE:
    case EARSHOT_EVENT_PERCEPT:
        for (uint32_t i = 0; i < sorter->listeners.count; i++) {
            Listener *listener = rows_at(&sorter->listeners, i);
            enqueue(sorter, may_be_told((EarshotId)listener->key, event, known) ? listener : NULL, event, now_s);
        }
        break;
    default:
        break;
    }
}
