#include "unconfirmed.h"

#include <assert.h>
#include <string.h>

enum {
    MAX_UNCONFIRMED = 1 << 20,
    THINNED_FROM = 4096,
    // For each setting. The server may reject the latest, and then one before it has to count.
    KEPT_WHEN_THINNED = 4,
};

typedef struct NumberRow {
    uint64_t key;
    uint32_t number;
} NumberRow;

Unconfirmed unconfirmed_create(Allocator allocator)
{
    return (Unconfirmed){allocator, .presences = rows_create(allocator, sizeof(NumberRow), MAX_UNCONFIRMED)};
}

void unconfirmed_free(Unconfirmed *queue)
{
    allocator_resize(queue->allocator, queue->commands, 0);
    rows_free(&queue->presences);
    *queue = (Unconfirmed){queue->allocator, .confirmed = queue->confirmed, .latest = queue->latest,
                           .presences = queue->presences};
}

static bool make_room(Unconfirmed *queue)
{
    if (queue->first + queue->count < queue->capacity) {
        return true;
    }
    if (queue->first > queue->count / 2) {
        memmove(queue->commands, queue->commands + queue->first, queue->count * sizeof(StoredCommand));
        queue->first = 0;
        return true;
    }
    uint32_t capacity = queue->capacity ? 2 * queue->capacity : 16;
    StoredCommand *commands = capacity <= MAX_UNCONFIRMED ? allocator_resize(queue->allocator, queue->commands,
                                                                             capacity * sizeof(StoredCommand))
                                                          : NULL;
    if (commands) {
        queue->commands = commands;
        queue->capacity = capacity;
    }
    return commands;
}

static bool changes_presence(const StoredCommand *stored)
{
    return stored->type == RECORD_SPAWN || stored->type == RECORD_REMOVE;
}

StoredCommand *unconfirmed_add(Unconfirmed *queue, const StoredCommand *stored)
{
    if (!make_room(queue)) {
        return NULL;
    }
    if (changes_presence(stored)) {
        NumberRow *presence = rows_find_or_add(&queue->presences, stored_command_subject(stored));
        if (!presence) {
            return NULL;
        }
        presence->number = (uint32_t)(queue->latest + 1);
    }
    StoredCommand *added = unconfirmed_at(queue, queue->count++);
    *added = *stored;
    added->serial = ++queue->latest;
    added->is_sent = false;
    return added;
}

void unconfirmed_pop(Unconfirmed *queue)
{
    const StoredCommand *oldest = unconfirmed_at(queue, 0);
    if (changes_presence(oldest) && unconfirmed_presence(queue, stored_command_subject(oldest)) == oldest) {
        rows_remove(&queue->presences, stored_command_subject(oldest));
    }
    assert(oldest->serial > queue->confirmed && oldest->serial <= queue->latest);
    queue->confirmed = oldest->serial;
    queue->first++;
    queue->count--;
    queue->count_when_thinned = 0;
}

StoredCommand *unconfirmed_find(const Unconfirmed *queue, uint32_t serial)
{
    uint64_t wanted = queue->latest - (uint32_t)((uint32_t)queue->latest - serial);
    uint32_t low = 0;
    for (uint32_t high = queue->count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (unconfirmed_at(queue, middle)->serial < wanted) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < queue->count && unconfirmed_at(queue, low)->serial == wanted ? unconfirmed_at(queue, low) : NULL;
}

const StoredCommand *unconfirmed_presence(const Unconfirmed *queue, EarshotId actor)
{
    const NumberRow *presence = rows_find(&queue->presences, actor);
    return presence ? unconfirmed_find(queue, presence->number) : NULL;
}

// No later command undoes a door's destruction, a removal makes room for others, and a mesh may have been placed.
static bool can_be_overwritten(const StoredCommand *stored)
{
    return !stored->is_sent && !stored_command_destroys_a_door(stored) && stored->type != RECORD_SPAWN &&
           !stored->list && (stored->type != RECORD_PLACE || stored->only_moves) &&
           restore_kind(stored->type) != RESTORE_KIND_UNDO;
}

// Others may depend on the command that gave an id its part, as they do not on one that only moved it.
static void mark_moves(Unconfirmed *queue)
{
    Rows latest = rows_create(queue->allocator, sizeof(NumberRow), MAX_UNCONFIRMED);
    for (uint32_t i = 0; i < queue->count; i++) {
        StoredCommand *stored = unconfirmed_at(queue, i);
        bool is_placing = stored->type == RECORD_PLACE || stored->type == RECORD_UNPLACE;
        NumberRow *before = is_placing ? rows_find_or_add(&latest, stored->key) : NULL;
        if (before) {
            stored->only_moves =
                before->number && stored_commands_place_alike(unconfirmed_at(queue, before->number - 1), stored);
            before->number = i + 1;
        }
    }
    rows_free(&latest);
}

void unconfirmed_thin(Unconfirmed *queue)
{
    if (queue->count < THINNED_FROM + 2 * queue->count_when_thinned) {
        return;
    }
    mark_moves(queue);
    Rows later = rows_create(queue->allocator, sizeof(NumberRow), MAX_UNCONFIRMED);
    uint32_t first_kept = queue->count;
    for (uint32_t i = queue->count; i-- > 0;) {
        const StoredCommand *stored = unconfirmed_at(queue, i);
        NumberRow *seen = can_be_overwritten(stored) ? rows_find_or_add(&later, stored->key) : NULL;
        if (!seen || ++seen->number <= KEPT_WHEN_THINNED) {
            *unconfirmed_at(queue, --first_kept) = *stored;
        }
    }
    rows_free(&later);
    queue->first += first_kept;
    queue->count -= first_kept;
    queue->count_when_thinned = queue->count;
}
