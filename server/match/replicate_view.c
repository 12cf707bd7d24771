#include "match/coarse.h"
#include "match/directory.h"
#include "match/hint_codec.h"
#include "match/known_doors.h"
#include "match/prefetching.h"
#include "match/relevancy.h"
#include "match/replicate.h"
#include "match/turns.h"

#include "sim/mix/mix.h"

#include <assert.h>
#include <string.h>

static const float HINT_PRIORITIES[] = {[EARSHOT_BUCKET_HIGH] = 64,
                                        [EARSHOT_BUCKET_MEDIUM] = 4,
                                        [EARSHOT_BUCKET_LOW] = 1,
                                        [EARSHOT_BUCKET_CULL] = 0.25F,
                                        [EARSHOT_BUCKET_NONE] = 0.5F};

enum {
    PREFETCH_AHEAD = 8,
};

typedef struct ViewReplication {
    const Match *match;
    Session *session;
    Replica *replica;
    PlayerView *view;
    const ActorSnapshot *player;
    Turns turns;
} ViewReplication;

// Never 0. Most hints are as they were, and this shows it without quantising one or reading the replica's copy.
static uint32_t digest_of(const Hint *hint)
{
    uint32_t words[sizeof(HintAcoustics) / sizeof(uint32_t)];
    memcpy(words, &hint->acoustics, sizeof words);
    uint64_t sum = hint->bucket | hint->relation << 8 | (uint32_t)(hint->importance + 0.5F) << 16;
    uint64_t weight = 1;
#pragma GCC unroll 32
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        weight *= 0x9E3779B97F4A7C15U;
        sum += words[i] * weight;
    }
    return (uint32_t)hash_u64(sum) | 1;
}

static void replicate_hint(const ViewReplication *to, EarshotId emitter, const Hint *hint, float priority,
                           RowHint *place, uint32_t *told_digest)
{
    uint32_t digest = digest_of(hint);
    if (digest == *told_digest) {
        return;
    }
    *told_digest = digest;
    EarshotHint told = hint_codec_hint(hint);
    told.listener = to->view->id;
    told.emitter = emitter;
    uint32_t numbers[LAYOUT_MAX_NUMBERS];
    layout_to_numbers(record_info(RECORD_HINT)->layout, &told, numbers);
    replica_set_numbers(to->replica, RECORD_HINT, numbers, priority, place);
}

// The mix keeps following an emitter that has fallen silent. Out of sight, only its rank is passed on.
static Hint hint_as_heard(const Hint *heard, const Hint *live)
{
    Hint hint = *heard;
    hint.bucket = live ? live->bucket : EARSHOT_BUCKET_CULL;
    hint.importance = live ? coarse_importance(live->importance) : hint.importance;
    return hint;
}

// `live` is the mix's own hint, or null.
static void refresh_hint(const ViewReplication *to, RelevantActor *known, const Hint *live)
{
    const Hint *hint = is_in_view(to->match, known) ? live : NULL;
    Hint heard;
    if (!hint && is_still_heard(to->match, known)) {
        heard = hint_as_heard(relevancy_heard_hint(to->view, known), live);
        hint = &heard;
    }
    if (hint) {
        // One that has just lost its rank is as urgent as it was, or the client would hold two in High.
        float priority = max_f(HINT_PRIORITIES[hint->bucket], HINT_PRIORITIES[known->sent_bucket]);
        replicate_hint(to, known->id, hint, priority, &known->hint_place, &known->hint_digest);
    } else if (known->hint_digest) {
        replica_remove(to->replica, RECORD_HINT, state_key(to->view->id, known->id));
        known->hint_digest = 0;
    }
    known->sent_bucket = hint ? hint->bucket : EARSHOT_BUCKET_CULL;
}

static void refresh_meter(const ViewReplication *to, RelevantActor *known)
{
    SightingList sightings = sim_sightings(to->match->sim, (ActorId)known->key);
    bool has_meter = false;
    for (uint32_t i = 0; i < sightings.count && !has_meter; i++) {
        has_meter = sightings.items[i].target == to->player->actor &&
                    replicate_meter(to->match, to->session, known->id, &sightings.items[i], &known->meter_place);
    }
    if (known->has_meter && !has_meter) {
        replica_remove(to->replica, RECORD_METER, state_key(known->id, to->view->id));
    }
    known->has_meter = has_meter;
}

static void refresh_seen(const ViewReplication *to, RelevantActor *known, const ActorSnapshot *snapshot)
{
    assert(is_in_view(to->match, known)); // only sight gives a true place away
    float distance_m = vec3_distance(snapshot->at, to->player->at);
    float priority = NEAREST_PRIORITY / (1 + distance_m / NEAR_M);
    replica_set_numbers(to->replica, RECORD_ACTOR, snapshot->numbers, priority, &known->actor_place);
    known->ring = ring_at(distance_m);
}

static void refresh_heard(const ViewReplication *to, RelevantActor *known, const ActorSnapshot *snapshot)
{
    EarshotActor heard = {.id = known->id,
                          .at = to_wire(relevancy_heard_hint(to->view, known)->acoustics.apparent_at),
                          .knowledge = EARSHOT_ONLY_HEARD,
                          .kind = snapshot->kind,
                          .alert = snapshot->alert};
    uint32_t numbers[ACTOR_MAX_NUMBERS];
    layout_to_numbers(record_info(RECORD_ACTOR)->layout, &heard, numbers);
    replica_set_numbers(to->replica, RECORD_ACTOR, numbers, BACKGROUND_PRIORITY, &known->actor_place);
}

static void refresh_presence(const ViewReplication *to, RelevantActor *known, const ActorSnapshot *snapshot)
{
    known->sent_in_view = is_in_view(to->match, known);
    known->ring = RING_UNSEEN;
    if (is_player(to->session)) {
        (known->sent_in_view ? refresh_seen : refresh_heard)(to, known, snapshot);
    } else {
        EarshotKnown told = {0, to->view->id, known->id, known->sent_in_view ? EARSHOT_IN_VIEW : EARSHOT_ONLY_HEARD};
        replica_set(to->replica, RECORD_KNOWN, &told, NEAREST_PRIORITY);
    }
}

static void withdraw(Session *session, const PlayerView *view, const RelevantActor *known)
{
    Replica *replica = &session->connection->replica;
    if (known->hint_digest) {
        replica_remove(replica, RECORD_HINT, state_key(view->id, known->id));
    }
    if (known->has_meter) {
        replica_remove(replica, RECORD_METER, state_key(known->id, view->id));
    }
    if (is_player(session)) {
        replica_remove(replica, RECORD_ACTOR, state_key(known->id, 0));
    } else {
        replica_remove(replica, RECORD_KNOWN, state_key(view->id, known->id));
    }
}

void replicate_withdraw_view(Session *session, const PlayerView *view)
{
    if (!session->connection) {
        return;
    }
    for (uint32_t i = 0; i < view->relevant.count; i++) {
        withdraw(session, view, rows_at(&view->relevant, i));
    }
    replica_remove(&session->connection->replica, RECORD_HINT, state_key(view->id, view->id));
    known_doors_withdraw(session, view);
}

// The mix lists its hints in order of rank, and the player's own last.
static void note_ranking(const ViewReplication *to)
{
    const Sim *sim = to->match->sim;
    uint32_t count = mix_hint_count(sim, to->player->actor);
    for (uint32_t place = 0; place < count; place++) {
        const Hint *hint = mix_hint(sim, to->player->actor, place);
        if (hint->bucket >= EARSHOT_BUCKET_CULL) {
            break;
        }
        RelevantActor *known = rows_find(&to->view->relevant, hint->emitter);
        if (known && known->sent_bucket != hint->bucket) {
            known->urgent |= DUE_HINT | DUE_PRESENCE;
        }
    }
    if (count) {
        replicate_hint(to, to->view->id, mix_hint(sim, to->player->actor, count - 1),
                       HINT_PRIORITIES[EARSHOT_BUCKET_NONE], &to->view->own_hint_place, &to->view->own_hint_digest);
    }
}

// ---- What is due ----

// Most are due for nothing, so this reads only the relevant actor and one byte. The departed go here, before any other
// is told of, since a host may have given one's id to a newcomer.
static uint32_t list_due(const ViewReplication *to, RelevantActor **due)
{
    const uint8_t *update_flags = to->match->relevancy->update_flags;
    RelevantActor *all = (RelevantActor *)to->view->relevant.bytes;
    uint32_t tick = to->match->tick, count = 0;
    uint64_t ring_counts = 0; // 16 bits each, in a register
    for (uint32_t i = 0, end = to->view->relevant.count; i < end;) {
        RelevantActor *known = &all[i];
        unsigned flags = update_flags[actor_index((ActorId)known->key)];
        if (tick >= max_u32(known->seen_until, known->heard_until) ||
            (flags & (FLAG_NEW_HOLDER | FLAG_EMPTY_SLOT) && !actor_snapshot_find(to->match, (ActorId)known->key))) {
            withdraw(to->session, to->view, known);
            relevancy_remove(to->view, known);
            end--;
            continue;
        }
        ring_counts += (uint64_t)1 << 16 * known->ring;
        due[count] = known;
        count += turns_any_due(&to->turns, known, flags, tick < known->seen_until);
        i++;
    }
    for (Ring ring = 0; ring < RING_COUNT; ring++) {
        to->view->ring_counts[ring] = (uint16_t)(ring_counts >> 16 * ring);
    }
    return count;
}

// A list for each topic keeps the loops over them free of branches that could not be predicted.
static void list_due_by_topic(const ViewReplication *to, ViewScratch *scratch)
{
    for (DueTopic topic = 0; topic < TOPIC_COUNT; topic++) {
        ARRAY_RESERVE(&scratch->due[topic], to->view->relevant.count);
    }
    RelevantActor **all = scratch->due[0].items; // each is read before its place is written
    uint32_t counts[TOPIC_COUNT] = {0};
    for (uint32_t i = 0, count = list_due(to, all); i < count; i++) {
        RelevantActor *known = all[i];
        unsigned flags = to->match->relevancy->update_flags[actor_index((ActorId)known->key)];
        unsigned due = turns_due(&to->turns, known, flags, is_in_view(to->match, known));
        known->urgent = 0;
        known->id = known->id ? known->id : directory_id(to->match, to->session, (ActorId)known->key);
#pragma GCC unroll 4
        for (DueTopic topic = 0; topic < TOPIC_COUNT; topic++) {
            scratch->due[topic].items[counts[topic]] = known;
            counts[topic] += due >> topic & 1;
        }
    }
    for (DueTopic topic = 0; topic < TOPIC_COUNT; topic++) {
        scratch->due[topic].count = counts[topic];
    }
}

// ---- Telling it ----
// All clients' tables together outgrow the cache, so what is due is asked for well before it is needed.

static void prefetch_hints_and_meters(const ViewReplication *to, ViewScratch *scratch)
{
    const Rows *told = to->replica->tables;
    uint32_t heard_now = tick_beyond(to->match, HEARD_HOLD_S);
    scratch->live_hints.count = 0;
    for (uint32_t i = 0; i < scratch->due[TOPIC_HINT].count; i++) {
        const RelevantActor *known = scratch->due[TOPIC_HINT].items[i];
        const Hint *live = mix_find_hint(to->match->sim, to->player->actor, (ActorId)known->key);
        ARRAY_PUSH(&scratch->live_hints, live);
        prefetch(live, live ? sizeof(Hint) : 0);
        if (known->has_heard_hint && !(live && known->sent_in_view)) {
            prefetch(relevancy_heard_hint(to->view, known), sizeof(Hint));
        }
        if (known->heard_until == heard_now) {
            prefetch_row(&told[state_kind(RECORD_HINT)], known->hint_place);
        }
    }
    for (uint32_t i = 0; is_player(to->session) && i < scratch->due[TOPIC_METER].count; i++) {
        const RelevantActor *known = scratch->due[TOPIC_METER].items[i];
        sim_prefetch_sightings(to->match->sim, (ActorId)known->key);
        prefetch_row(&told[state_kind(RECORD_METER)], known->meter_place);
    }
}

static void refresh_presences(const ViewReplication *to, RelevantActor *const *due, uint32_t count)
{
    const ActorSnapshot *snapshots = to->match->relevancy->snapshots;
    for (uint32_t i = 0, fetched = 0; i < count; i++) {
        for (; fetched < min_u32(i + PREFETCH_AHEAD, count); fetched++) {
            prefetch(&snapshots[actor_index((ActorId)due[fetched]->key)], sizeof(ActorSnapshot));
            prefetch_row(&to->replica->tables[state_kind(RECORD_ACTOR)], due[fetched]->actor_place);
        }
        const ActorSnapshot *snapshot = &snapshots[actor_index((ActorId)due[i]->key)];
        assert(snapshot->actor == due[i]->key); // and not the slot's next holder
        refresh_presence(to, due[i], snapshot);
    }
}

void replicate_view(const Match *match, Session *session, PlayerView *view, ViewScratch *scratch)
{
    ViewReplication to = {match,
                          session,
                          &session->connection->replica,
                          view,
                          .player = actor_snapshot_find(match, (ActorId)view->key),
                          .turns = turns_choose(match, session->connection, view)};
    assert(to.player);
    note_ranking(&to);
    list_due_by_topic(&to, scratch);
    prefetch_hints_and_meters(&to, scratch);
    refresh_presences(&to, scratch->due[TOPIC_PRESENCE].items, scratch->due[TOPIC_PRESENCE].count);
    for (uint32_t i = 0; i < scratch->due[TOPIC_HINT].count; i++) {
        refresh_hint(&to, scratch->due[TOPIC_HINT].items[i], scratch->live_hints.items[i]);
    }
    for (uint32_t i = 0; is_player(session) && i < scratch->due[TOPIC_METER].count; i++) {
        refresh_meter(&to, scratch->due[TOPIC_METER].items[i]);
    }
    for (uint32_t i = 0; is_player(session) && i < scratch->due[TOPIC_EVENTS].count; i++) {
        const RelevantActor *known = scratch->due[TOPIC_EVENTS].items[i];
        replicate_events_about(match, session, (ActorId)known->key, relevancy_level(match, known));
    }
}
