#include "proto/replica.h"

#include <assert.h>
#include <math.h>
#include <string.h>

#define REMOVAL_PRIORITY 8.0F

enum {
    REMOVALS_BEFORE_REVIEW = 64,
    MESSAGES_THAT_A_REMOVAL_WAITS = 48,
    OFTEN_CHANGED = 6, // a point and a direction
};

typedef struct Tracked {
    uint64_t key;
    float priority, urgency;
    uint32_t next_due;     // a row's index plus 1, or 0
    uint32_t awaited;      // the message that carries the candidate, or the removal; 0 if none is in flight
    uint32_t last_written; // the last message that said anything about this thing
    uint8_t base;          // the DeltaBase that holds the baseline
    bool was_set, removed;
    bool listed;        // `next_due` is in use
    bool changed;       // since it was last written, or that was lost
    bool in_doubt;      // the mirror may not show what was last written
    uint32_t numbers[]; // three rows of them: the present, the baseline, and the candidate for the next baseline
} Tracked;

static uint32_t number_count(const Rows *table)
{
    return (uint32_t)((table->row_size - offsetof(Tracked, numbers)) / (3 * sizeof(uint32_t)));
}

void replica_init(Replica *replica, Allocator allocator)
{
    *replica = (Replica){0};
    for (uint32_t kind = 0; kind < STATE_KINDS; kind++) {
        size_t size = 3 * sizeof(uint32_t) * layout_number_count(record_info(state_type(kind))->layout);
        replica->tables[kind] = rows_create(allocator, offsetof(Tracked, numbers) + size, STATE_MAX_ROWS);
    }
}

void replica_free(Replica *replica)
{
    for (uint32_t kind = 0; kind < STATE_KINDS; kind++) {
        rows_free(&replica->tables[kind]);
    }
    replica_init(replica, replica->tables->allocator);
}

static void mark_changed(Replica *replica, uint32_t kind, Tracked *thing)
{
    const Rows *table = &replica->tables[kind];
    thing->changed = true;
    if (!thing->listed) {
        thing->listed = true;
        thing->next_due = replica->fresh[kind];
        replica->fresh[kind] = 1 + (uint32_t)((uint8_t *)thing - table->bytes) / table->row_size;
    }
}

bool replica_set_numbers(Replica *replica, RecordType type, const uint32_t *numbers, float priority, RowHint *place)
{
    Rows *table = &replica->tables[state_kind(type)];
    Tracked *thing = rows_find_or_add_at(table, delta_key(numbers, record_info(type)->key_count), place);
    if (!thing) {
        return false;
    }
    size_t size = number_count(table) * sizeof *numbers;
    if (thing->removed || memcmp(thing->numbers, numbers, size) != 0) {
        memcpy(thing->numbers, numbers, size);
        mark_changed(replica, state_kind(type), thing);
    }
    if (thing->removed) { // the mirror may have dropped its slots already
        thing->removed = thing->in_doubt = false;
        thing->awaited = 0;
        thing->base = BASE_ZEROES;
    }
    thing->priority = priority;
    thing->was_set = true;
    return true;
}

bool replica_set(Replica *replica, RecordType type, const void *value, float priority)
{
    uint32_t numbers[LAYOUT_MAX_NUMBERS];
    layout_to_numbers(record_info(type)->layout, value, numbers);
    return replica_set_numbers(replica, type, numbers, priority, &(RowHint){0});
}

static void mark_removed(Replica *replica, uint32_t kind, Tracked *thing)
{
    if (thing && !thing->removed) {
        mark_changed(replica, kind, thing);
        thing->changed = thing->last_written > 0;
        thing->removed = true;
        thing->awaited = 0;
        thing->priority = REMOVAL_PRIORITY;
        replica->removals++;
    }
}

void replica_remove(Replica *replica, RecordType type, uint64_t key)
{
    mark_removed(replica, state_kind(type), rows_find(&replica->tables[state_kind(type)], key));
}

void replica_remove_unset(Replica *replica, RecordType type)
{
    const Rows *table = &replica->tables[state_kind(type)];
    for (uint32_t i = 0; i < table->count; i++) {
        Tracked *thing = rows_at(table, i);
        mark_removed(replica, state_kind(type), thing->was_set ? NULL : thing);
        thing->was_set = false;
    }
}

// Returns false once the mirror is known not to hold a removed thing.
static bool learn_fate(Tracked *thing, uint32_t count, const AckLog *acks)
{
    if (thing->removed && !thing->last_written) {
        return false;
    }
    AckStatus fate = thing->awaited ? ack_log_status(acks, thing->awaited) : ACK_UNKNOWN;
    if (fate == ACK_ARRIVED) {
        memcpy(thing->numbers + count, thing->numbers + 2 * count, count * sizeof *thing->numbers);
        thing->base = (uint8_t)delta_other_slot(thing->base);
    }
    thing->awaited = fate == ACK_UNKNOWN ? thing->awaited : 0;

    AckStatus latest = thing->in_doubt ? ack_log_status(acks, thing->last_written) : ACK_UNKNOWN;
    thing->in_doubt &= latest == ACK_UNKNOWN;
    thing->changed |= latest == ACK_LOST;
    return !(thing->removed && fate == ACK_ARRIVED);
}

// By the float's exponent, with the lowest class for all under a quarter.
static uint32_t urgency_class(float urgency)
{
    uint32_t bits;
    memcpy(&bits, &urgency, sizeof bits);
    int exponent = (int)(bits >> 23) - 127 + 3;
    return exponent < 0 ? 0 : exponent >= URGENCY_CLASSES ? URGENCY_CLASSES - 1 : (uint32_t)exponent;
}

static void list_if_changed(Replica *replica, uint32_t kind, uint32_t index)
{
    Tracked *thing = rows_at(&replica->tables[kind], index);
    thing->listed = thing->changed;
    if (thing->changed) {
        thing->urgency += thing->priority;
        uint32_t *list = &replica->due[urgency_class(thing->urgency)][kind];
        thing->next_due = *list;
        *list = index + 1;
    }
}

static void review(Replica *replica)
{
    memset(replica->due, 0, sizeof replica->due);
    replica->removals = 0;
    for (uint32_t kind = 0; kind < STATE_KINDS; kind++) {
        Rows *table = &replica->tables[kind];
        for (uint32_t i = 0; i < table->count;) {
            Tracked *thing = rows_at(table, i);
            if (learn_fate(thing, number_count(table), replica->acks)) {
                replica->removals += thing->removed;
                list_if_changed(replica, kind, i++);
            } else {
                rows_remove(table, thing->key);
            }
        }
    }
    replica->reviewed = replica->acks->newest;
}

static void list_again(Replica *replica, uint32_t kind, uint32_t first)
{
    for (uint32_t next = first; next;) {
        uint32_t index = next - 1;
        next = ((const Tracked *)rows_at(&replica->tables[kind], index))->next_due;
        list_if_changed(replica, kind, index);
    }
}

// From the top, since urgency only grows.
static void promote(Replica *replica, uint32_t kind)
{
    for (uint32_t urgency = URGENCY_CLASSES; urgency-- > 0;) {
        uint32_t first = replica->due[urgency][kind];
        replica->due[urgency][kind] = 0;
        list_again(replica, kind, first);
    }
    list_again(replica, kind, replica->fresh[kind]);
}

static bool needs_review(const Replica *replica)
{
    const AckLog *acks = replica->acks;
    uint32_t longest_wait = replica->removals ? MESSAGES_THAT_A_REMOVAL_WAITS : ACK_LOG_SPAN / 2;
    bool needed = replica->removals > REMOVALS_BEFORE_REVIEW || acks->newest - replica->reviewed > longest_wait;
    for (uint32_t sequence = replica->acknowledged; !needed && sequence < acks->newest;) {
        needed = ack_log_status(acks, ++sequence) == ACK_LOST;
    }
    return needed;
}

void replica_plan(Replica *replica, const AckLog *acks)
{
    replica->acks = acks;
    if (needs_review(replica)) {
        review(replica);
    } else {
        for (uint32_t kind = 0; kind < STATE_KINDS; kind++) {
            promote(replica, kind);
        }
    }
    memset(replica->fresh, 0, sizeof replica->fresh);
    replica->acknowledged = acks->newest;
}

// As bytes_write_varint(), where there is known to be room.
static inline uint8_t *put_varint(uint8_t *next, uint64_t value)
{
    for (; value > 0x7F; value >>= 7) {
        *next++ = (uint8_t)(value | 0x80);
    }
    *next = (uint8_t)value;
    return next + 1;
}

// A bit for each that differs.
static uint64_t differences(const uint32_t *numbers, const uint32_t *baseline, uint32_t count)
{
    // What changes most often comes first, so mostly the rest can be passed over at once.
    if (count > OFTEN_CHANGED &&
        memcmp(numbers + OFTEN_CHANGED, baseline + OFTEN_CHANGED, (count - OFTEN_CHANGED) * sizeof *numbers) == 0) {
        count = OFTEN_CHANGED;
    }
    uint64_t mask = 0;
    while (count-- > 0) {
        mask = 2 * mask + (numbers[count] != baseline[count]);
    }
    return mask;
}

static void write_delta(const Tracked *thing, uint32_t key_count, uint32_t count, Writer *payload)
{
    assert(count - key_count <= 64 - DELTA_FLAG_BITS);
    static const uint32_t ZEROES[LAYOUT_MAX_NUMBERS];
    const uint32_t *baseline = thing->base == BASE_ZEROES ? ZEROES : thing->numbers + count;
    uint64_t mask =
        thing->removed ? 0 : differences(thing->numbers + key_count, baseline + key_count, count - key_count);
    uint8_t bytes[5 * (LAYOUT_MAX_NUMBERS + 2)];
    uint8_t *next = bytes;
    for (uint32_t i = 0; i < key_count; i++) {
        next = put_varint(next, thing->numbers[i]);
    }
    uint32_t flags = thing->removed ? BASE_GONE : thing->base | (thing->awaited ? 0U : DELTA_KEEP);
    next = put_varint(next, mask << DELTA_FLAG_BITS | flags);
    for (uint32_t i = key_count; mask; i++, mask >>= 1) {
        if (mask & 1) {
            next = put_varint(next, zigzag(thing->numbers[i] - baseline[i]));
        }
    }
    bytes_write(payload, bytes, (size_t)(next - bytes));
}

// Keeps a byte in hand, by which the record's length may grow.
static bool send_if_it_fits(Tracked *thing, RecordType type, uint32_t count, Writer *payload, uint32_t sequence)
{
    size_t before = payload->size;
    write_delta(thing, record_info(type)->key_count, count, payload);
    if (payload->failed || payload->size == payload->capacity) {
        writer_rewind(payload, before);
        return false;
    }
    if (!thing->awaited) {
        memcpy(thing->numbers + 2 * count, thing->numbers, count * sizeof *thing->numbers);
        thing->awaited = sequence;
    }
    thing->last_written = sequence;
    thing->urgency = 0;
    thing->changed = false;
    thing->in_doubt = true;
    return true;
}

// Between reviews, a thing learns of its acknowledgements only when it is about to be written. A removal keeps
// waiting for its own, by which a review knows to drop the row.
static void catch_up(const Replica *replica, const Rows *table, Tracked *thing)
{
    assert(replica->acks); // replica_plan() comes first
    if (!thing->removed) {
        learn_fate(thing, number_count(table), replica->acks);
    }
}

static void end_or_drop_record(Writer *payload, size_t before, size_t body)
{
    if (payload->size == body) {
        writer_rewind(payload, before);
    } else {
        bytes_write_record_end(payload, body);
    }
}

static bool write_list(const Replica *replica, RecordType type, uint32_t *list, Writer *payload, uint32_t sequence)
{
    const Rows *table = &replica->tables[state_kind(type)];
    size_t before = payload->size;
    size_t body = bytes_write_record_start(payload, type);
    while (*list) {
        Tracked *thing = rows_at(table, *list - 1);
        assert(thing->listed);
        catch_up(replica, table, thing);
        if (thing->changed && !send_if_it_fits(thing, type, number_count(table), payload, sequence)) {
            break;
        }
        thing->listed = false;
        *list = thing->next_due;
    }
    end_or_drop_record(payload, before, body);
    return !*list;
}

bool replica_write(Replica *replica, Writer *payload, uint32_t sequence)
{
    for (uint32_t urgency = URGENCY_CLASSES; urgency-- > 0;) {
        for (uint32_t kind = 0; kind < STATE_KINDS; kind++) {
            uint32_t *list = &replica->due[urgency][kind];
            if (*list && !write_list(replica, state_type(kind), list, payload, sequence)) {
                return false;
            }
        }
    }
    return true;
}

bool replica_write_one(Replica *replica, RecordType type, uint64_t key, Writer *payload, uint32_t sequence)
{
    const Rows *table = &replica->tables[state_kind(type)];
    Tracked *thing = rows_find(table, key);
    if (thing) {
        catch_up(replica, table, thing);
    }
    if (!thing || (!thing->changed && (!thing->in_doubt || thing->last_written == sequence))) {
        return true;
    }
    size_t before = payload->size;
    size_t body = bytes_write_record_start(payload, type);
    bool fits = send_if_it_fits(thing, type, number_count(table), payload, sequence);
    end_or_drop_record(payload, before, body);
    return fits;
}
