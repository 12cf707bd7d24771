#include "recording/detections.h"

#include "content/text/sanitize.h"

#define SAME_WITHIN_S 3

typedef ARRAY(Detection) Detections;

typedef struct KnownName {
    ActorId id;
    const char *name;
} KnownName;

// The detections of the recording, or of the replay. Until they are paired, all keep their tick in `recorded_tick`.
typedef struct DetectionSet {
    Detections detections;
    KnownName *known; // by actor_index()
    uint32_t *counts;
    Arena *arena;
} DetectionSet;

static void learn_name(DetectionSet *side, ActorId id, const char *name)
{
    KnownName *known = &side->known[actor_index(id)];
    if (name && known->id != id) {
        Error tidied = sanitize_line(*name ? name : "somebody");
        *known = (KnownName){id, text_format(side->arena, "%s", tidied.message)};
    }
}

static const char *name_of(const DetectionSet *side, ActorId id)
{
    const KnownName *known = &side->known[actor_index(id)];
    return known->id == id && known->name ? known->name : "something";
}

static void note_event(DetectionSet *side, uint64_t tick, const Event *event)
{
    Detection detection = {.recorded_tick = tick, .target = ""};
    if (event->kind == EVENT_ALERT && event->alert.level > event->alert.previous) {
        detection.kind = DETECTION_GROWS_SUSPICIOUS + (event->alert.level - EARSHOT_SUSPICIOUS);
        detection.npc = name_of(side, event->alert.npc);
        detection.cause = event->alert.cause;
    } else if ((event->kind == EVENT_SEEN || event->kind == EVENT_HEARING_DETECTED ||
                event->kind == EVENT_FOUND_BODY) &&
               !event->seen.again) {
        detection.kind = event->kind == EVENT_SEEN ? DETECTION_SEES : DETECTION_HEARS;
        detection.kind = event->kind == EVENT_FOUND_BODY ? DETECTION_FINDS_BODY : detection.kind;
        detection.npc = name_of(side, event->seen.npc);
        detection.target = name_of(side, event->seen.target);
    } else {
        return;
    }
    ARRAY_PUSH(&side->detections, detection);
    side->counts[detection.kind]++;
}

typedef struct Comparer {
    const Sim *sim;
    DetectionSet recorded, replayed;
    ARRAY(Event) waiting; // a tick's recorded events come before the records that name its new actors
} Comparer;

static void note_step(Comparer *comparer)
{
    EventList events = sim_events(comparer->sim);
    for (uint32_t i = 0; i < events.count; i++) {
        const Event *event = &events.items[i];
        if (event->kind == EVENT_SPAWNED) {
            learn_name(&comparer->replayed, event->spawned.actor, sim_actor_name(comparer->sim, event->spawned.actor));
        }
        note_event(&comparer->replayed, sim_steps(comparer->sim), event);
    }
}

static bool watch(void *user, const Record *record)
{
    Comparer *comparer = user;
    if (record->kind == STATE_STEP) {
        note_step(comparer);
    } else if (record->kind == STATE_ACTOR) {
        learn_name(&comparer->recorded, record->actor.id, record->actor.name);
    } else if (is_event_record(record->kind)) {
        ARRAY_PUSH(&comparer->waiting, record->event);
    } else if (record->kind == STATE_TICK_END) {
        for (uint32_t i = 0; i < comparer->waiting.count; i++) {
            note_event(&comparer->recorded, sim_steps(comparer->sim), &comparer->waiting.items[i]);
        }
        comparer->waiting.count = 0;
    }
    return true;
}

static int by_subject(const Detection *a, const Detection *b)
{
    int order = strcmp(a->npc, b->npc);
    order = order != 0 ? order : (int)a->kind - (int)b->kind;
    return order != 0 ? order : strcmp(a->target, b->target);
}

static uint64_t earliest_tick(const Detection *detection)
{
    uint64_t recorded = detection->recorded_tick;
    uint64_t replayed = detection->replayed_tick;
    return recorded == 0 || (replayed != 0 && replayed < recorded) ? replayed : recorded;
}

static int by_tick(const Detection *a, const Detection *b)
{
    return (earliest_tick(a) > earliest_tick(b)) - (earliest_tick(a) < earliest_tick(b));
}

static int by_subject_then_tick(const void *a, const void *b)
{
    int order = by_subject(a, b);
    return order != 0 ? order : by_tick(a, b);
}

static int by_tick_then_subject(const void *a, const void *b)
{
    int order = by_tick(a, b);
    return order != 0 ? order : by_subject(a, b);
}

static void sort(Detection *items, uint32_t count, int (*order)(const void *a, const void *b))
{
    if (count > 0) {
        qsort(items, count, sizeof *items, order);
    }
}

static uint64_t ticks_apart(const Detection *a, const Detection *b)
{
    return a->recorded_tick > b->recorded_tick ? a->recorded_tick - b->recorded_tick
                                               : b->recorded_tick - a->recorded_tick;
}

// Whether the item after `place` would be a better partner for `other`.
static bool next_is_nearer(const Detections *side, uint32_t place, const Detection *other)
{
    const Detection *item = &side->items[place];
    return place + 1 < side->count && by_subject(item + 1, other) == 0 &&
           ticks_apart(item + 1, other) < ticks_apart(item, other);
}

// Below 0 where the old one stands alone, above 0 where the new one does, and 0 where they are a pair.
static int pairing(const Detections *old, uint32_t i, const Detections *now, uint32_t j, uint64_t within_ticks)
{
    if (i == old->count || j == now->count) {
        return i == old->count ? 1 : -1;
    }
    const Detection *a = &old->items[i];
    const Detection *b = &now->items[j];
    bool is_pair = by_subject(a, b) == 0 && ticks_apart(a, b) <= within_ticks && !next_is_nearer(old, i, b) &&
                   !next_is_nearer(now, j, a);
    return is_pair ? 0 : by_subject_then_tick(a, b);
}

static void pair_up(Detections *old, Detections *now, uint64_t within_ticks, Comparison *comparison)
{
    sort(old->items, old->count, by_subject_then_tick);
    sort(now->items, now->count, by_subject_then_tick);
    for (uint32_t i = 0, j = 0; i < old->count || j < now->count;) {
        int order = pairing(old, i, now, j, within_ticks);
        Detection change = order < 0 ? old->items[i] : now->items[j];
        change.recorded_tick = order <= 0 ? old->items[i++].recorded_tick : 0;
        change.replayed_tick = order >= 0 ? now->items[j++].recorded_tick : 0;
        if (change.recorded_tick == change.replayed_tick) {
            comparison->unchanged++;
        } else {
            ARRAY_PUSH(&comparison->changes, change);
        }
    }
    sort(comparison->changes.items, comparison->changes.count, by_tick_then_subject);
}

bool detections_compare(Replay *replay, Comparison *comparison, Error *error)
{
    *comparison = (Comparison){0};
    Comparer comparer = {
        .sim = replay_sim(replay),
        .recorded = {.known = NEW_ARRAY(KnownName, SIM_MAX_ACTORS),
                     .counts = comparison->recorded,
                     .arena = &comparison->arena},
        .replayed = {.known = NEW_ARRAY(KnownName, SIM_MAX_ACTORS),
                     .counts = comparison->replayed,
                     .arena = &comparison->arena},
    };
    bool is_read = replay_run(replay, watch, &comparer, error);
    pair_up(&comparer.recorded.detections, &comparer.replayed.detections,
            (uint64_t)SAME_WITHIN_S * sim_config(comparer.sim)->tick_hz, comparison);
    ARRAY_FREE(&comparer.waiting);
    ARRAY_FREE(&comparer.recorded.detections);
    ARRAY_FREE(&comparer.replayed.detections);
    free(comparer.recorded.known);
    free(comparer.replayed.known);
    return is_read;
}

void comparison_free(Comparison *comparison)
{
    ARRAY_FREE(&comparison->changes);
    arena_free(&comparison->arena);
}
