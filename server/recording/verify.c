#include "recording/verify.h"

#include "content/cache/digest.h"
#include "content/text/sanitize.h"
#include "recording/sampler.h"

// One record, as far as a message needs it.
typedef struct Mark {
    RecordKind kind;
    ActorId actor; // the first that it names
    uint64_t hash;
} Mark;

typedef ARRAY(Mark) Marks;

typedef struct Verifier {
    Replay *replay;
    Sampler *sampler;
    Batch batch;
    Bytes encoded;
    Marks recorded, replayed; // of the current tick
    Verdict *verdict;
} Verifier;

// Reasons come only while somebody asks for them.
static bool is_compared(RecordKind kind)
{
    return !is_command_record(kind) && kind != STATE_NEWEST && kind != STATE_PLACED_ACTOR && kind != STATE_DIGEST &&
           kind != FIRST_EVENT_RECORD + EVENT_WHY_HEARING && kind != FIRST_EVENT_RECORD + EVENT_WHY_SIGHT;
}

static void mark(Verifier *verifier, Marks *marks, RecordKind kind, const void *fields)
{
    if (!is_compared(kind)) {
        return;
    }
    const Shapes *shapes = replay_shapes(verifier->replay);
    verifier->encoded.count = 0;
    record_encode(shapes, kind, fields, &verifier->encoded);
    Mark made = {kind, NO_ACTOR, digest_checksum(0, verifier->encoded.items, verifier->encoded.count)};
    const ShapeField *first = shapes->by_kind[kind].fields.items;
    if (first && first->encoding == ENCODING_ACTOR) {
        memcpy(&made.actor, (const char *)fields + first->offset, sizeof made.actor);
    }
    ARRAY_PUSH(marks, made);
}

static int by_mark(const void *first, const void *second)
{
    const Mark *a = first;
    const Mark *b = second;
    if (a->kind != b->kind || a->actor != b->actor) {
        return a->kind < b->kind || (a->kind == b->kind && a->actor < b->actor) ? -1 : 1;
    }
    return (a->hash > b->hash) - (a->hash < b->hash);
}

// Explaining can change the order of a tick's events, so the order does not count.
static uint64_t sum_of(const Marks *marks)
{
    uint64_t sum = marks->count;
    for (uint32_t i = 0; i < marks->count; i++) {
        sum += marks->items[i].hash;
    }
    return sum;
}

// Returns the first mark, in order, that only one side has. `other` gets what the other has in its place.
static const Mark *first_difference(Marks *a, Marks *b, const Mark **other, bool *is_in_a)
{
    qsort(a->items, a->count, sizeof(Mark), by_mark);
    qsort(b->items, b->count, sizeof(Mark), by_mark);
    uint32_t place = 0;
    while (place + 1 < min_u32(a->count, b->count) && by_mark(&a->items[place], &b->items[place]) == 0) {
        place++;
    }
    *is_in_a = by_mark(&a->items[place], &b->items[place]) < 0;
    *other = *is_in_a ? &b->items[place] : &a->items[place];
    return *is_in_a ? &a->items[place] : &b->items[place];
}

// Both sides end with the tick's digest, so neither is empty.
static void describe_difference(Verifier *verifier)
{
    const Mark *other;
    bool is_recorded;
    const Mark *odd = first_difference(&verifier->recorded, &verifier->replayed, &other, &is_recorded);
    const char *name = sim_actor_name(replay_sim(verifier->replay), odd->actor);
    const char *how = is_recorded ? "is only in the recording" : "is only in the replay";
    Error sanitize = sanitize_line(name ? name : "");
    if (odd->kind == STATE_TICK_END) {
        error_set(&verifier->verdict->how, "the digest of the actors' poses differs");
    } else {
        error_set(&verifier->verdict->how, "the %s \"%s\"%s%s %s", is_event_record(odd->kind) ? "event" : "record",
                  record_kind_name(odd->kind), name ? " of " : "", sanitize.message,
                  other->kind == odd->kind && other->actor == odd->actor ? "differs" : how);
    }
}

static bool end_tick(Verifier *verifier)
{
    bool is_same = sum_of(&verifier->recorded) == sum_of(&verifier->replayed);
    if (!is_same && verifier->replayed.count == 0) {
        error_set(&verifier->verdict->how, "the recording ends a tick that it never began");
    } else if (!is_same) {
        describe_difference(verifier);
    }
    verifier->recorded.count = verifier->replayed.count = 0;
    return is_same;
}

static void begin_tick(Verifier *verifier)
{
    verifier->batch.count = 0;
    sampler_take(verifier->sampler, &verifier->batch);
    for (const BatchEntry *entry = NULL; (entry = batch_next(&verifier->batch, entry));) {
        mark(verifier, &verifier->replayed, (RecordKind)entry->kind, entry + 1);
    }
}

static bool agrees(Verifier *verifier, const Record *record)
{
    const Sim *sim = replay_sim(verifier->replay);
    const Refusals *refusals = replay_refusals(verifier->replay);
    Verdict *verdict = verifier->verdict;
    verdict->tick = refusals->count > 0 ? refusals->first_tick : sim_steps(sim);
    if (refusals->count > 0) {
        return FAIL(&verdict->how, "a recorded command is refused: %s", refusals->first.message);
    }
    if (record->kind == STATE_DIGEST) {
        DigestRecord digest = digest_record(sim_digest(sim));
        return (digest.low == record->digest.low && digest.high == record->digest.high) ||
               FAIL(&verdict->how, "the digest of the whole simulation differs");
    }
    if (record->kind == STATE_STEP) {
        if (verifier->replayed.count > 0) {
            return FAIL(&verdict->how, "the recording begins a tick before it has ended the last");
        }
        begin_tick(verifier);
    }
    mark(verifier, &verifier->recorded, record->kind, record_fields(record));
    return record->kind != STATE_TICK_END || end_tick(verifier);
}

static bool watch(void *user, const Record *record)
{
    Verifier *verifier = user;
    verifier->verdict->differs = !agrees(verifier, record);
    return !verifier->verdict->differs;
}

bool replay_verify(Replay *replay, Verdict *verdict, Error *error)
{
    *verdict = (Verdict){0};
    Verifier verifier = {replay, sampler_create(replay_sim(replay)), .verdict = verdict};
    bool is_read = replay_run(replay, watch, &verifier, error);
    sampler_destroy(verifier.sampler);
    ARRAY_FREE(&verifier.batch);
    ARRAY_FREE(&verifier.encoded);
    ARRAY_FREE(&verifier.recorded);
    ARRAY_FREE(&verifier.replayed);
    return is_read;
}
