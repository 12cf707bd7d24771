#include "match/directory.h"
#include "match/hint_codec.h"
#include "match/known_doors.h"
#include "match/relevancy.h"
#include "match/replicate.h"
#include "match/update_rate.h"

#include "sim/mix/mix.h"

#include <assert.h>

static const float HINT_PRIORITIES[] = {[EARSHOT_BUCKET_HIGH] = 64,
                                        [EARSHOT_BUCKET_MEDIUM] = 4,
                                        [EARSHOT_BUCKET_LOW] = 1,
                                        [EARSHOT_BUCKET_CULL] = 0.25F,
                                        [EARSHOT_BUCKET_NONE] = 0.5F};

enum {
    // With more relevant actors than this, a client's budget could not carry them all in every tick, so they take
    // turns.
    CROWD = 48,
    PREFETCH_AHEAD = 8,
};

typedef struct ViewReplication {
    const Match *match;
    Session *session;
    Replica *replica;
    PlayerView *view;
    const Actor *player;
    const uint8_t *rates; // a UpdateRate for each Ring; null where everything is told in every tick
} ViewReplication;

// One that has just lost its rank is as urgent as it was, or the client would hold two in High.
static void replicate_hint(const ViewReplication *to, EarshotId emitter, const Hint *hint, Bucket previous,
                           RowHint *place)
{
    EarshotHint told = hint_codec_hint(hint);
    told.listener = to->view->id;
    told.emitter = emitter;
    uint32_t numbers[LAYOUT_MAX_NUMBERS];
    layout_to_numbers(record_info(RECORD_HINT)->layout, &told, numbers);
    float priority = max_f(HINT_PRIORITIES[hint->bucket], HINT_PRIORITIES[previous]);
    replica_set_numbers(to->replica, RECORD_HINT, numbers, priority, place);
}

static void refresh_hint(const ViewReplication *to, RelevantActor *known)
{
    const Hint *live = mix_find_hint(to->match->sim, to->player->id, (ActorId)known->key);
    Hint hint;
    bool has_hint = relevancy_hint(to->match, to->view, known, live, &hint);
    if (has_hint) {
        replicate_hint(to, known->id, &hint, known->sent_bucket, &known->hint_place);
    } else if (known->has_hint) {
        replica_remove(to->replica, RECORD_HINT, state_key(to->view->id, known->id));
    }
    known->has_hint = has_hint;
    known->sent_bucket = has_hint ? hint.bucket : EARSHOT_BUCKET_CULL;
}

static void refresh_meter(const ViewReplication *to, RelevantActor *known)
{
    SightingList sightings = sim_sightings(to->match->sim, (ActorId)known->key);
    bool has_meter = false;
    for (uint32_t i = 0; i < sightings.count && !has_meter; i++) {
        has_meter = sightings.items[i].target == to->player->id &&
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
                          .at = to_wire(relevancy_heard_at(to->view, known)),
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
    replica_remove(replica, RECORD_HINT, state_key(view->id, known->id));
    if (is_player(session)) {
        replica_remove(replica, RECORD_ACTOR, state_key(known->id, 0));
        replica_remove(replica, RECORD_METER, state_key(known->id, view->id));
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
    uint32_t count = mix_hint_count(sim, to->player->id);
    for (uint32_t place = 0; place < count && mix_hint(sim, to->player->id, place)->bucket < EARSHOT_BUCKET_CULL;
         place++) {
        const Hint *hint = mix_hint(sim, to->player->id, place);
        RelevantActor *known = rows_find(&to->view->relevant, hint->emitter);
        if (known) {
            known->is_pressing |= known->sent_bucket != hint->bucket;
        }
    }
    if (count) {
        replicate_hint(to, to->view->id, mix_hint(sim, to->player->id, count - 1), EARSHOT_BUCKET_NONE,
                       &to->view->own_hint_place);
    }
}

typedef enum Due {
    DUE_HINT = 1,
    DUE_PRESENCE = 2,
    DUE_METER = 4,
    DUE_EVENTS = 8,
    DUE_BITS = 4,
} Due;

// Reads nothing but the relevant actor and one byte, since most are due for nothing.
static unsigned due_for(const ViewReplication *to, const RelevantActor *known)
{
    unsigned update_flags = to->match->relevancy->update_flags[actor_index((ActorId)known->key)];
    unsigned rate = update_flags & FLAG_RATE_MASK;
    unsigned news = update_flags & FLAG_NEWS ? DUE_PRESENCE | DUE_EVENTS : 0;
    if (!to->rates || !known->id) {
        return DUE_HINT | DUE_PRESENCE | DUE_METER | news;
    }
    bool has_changed = known->is_pressing || known->sent_in_view != is_in_view(to->match, known);
    unsigned hint_rate = known->sent_bucket < EARSHOT_BUCKET_CULL ? UPDATE_10_HZ : UPDATE_BACKGROUND;
    // A meter makes itself known each time that it moves into another tenth.
    bool meter = known->is_noticing || (known->has_meter && rate == UPDATE_BACKGROUND);
    return news | has_changed * (DUE_HINT | DUE_PRESENCE) | (rate >= hint_rate) * DUE_HINT |
           (rate >= to->rates[known->ring]) * DUE_PRESENCE | meter * DUE_METER;
}

static void replicate_what_is_due(const ViewReplication *to, RelevantActor *known, unsigned due)
{
    ActorId actor = (ActorId)known->key;
    const ActorSnapshot *snapshot = &to->match->relevancy->snapshots[actor_index(actor)];
    assert(snapshot->actor == actor); // and not the slot's next holder
    known->id = known->id ? known->id : directory_id(to->match, to->session, actor);
    known->is_pressing = known->is_noticing = false;
    if (due & DUE_HINT) {
        refresh_hint(to, known);
    }
    if (due & DUE_PRESENCE) {
        refresh_presence(to, known, snapshot);
    }
    if (due & DUE_METER && is_player(to->session)) {
        refresh_meter(to, known);
    }
    if (due & DUE_EVENTS && is_player(to->session)) {
        replicate_events_about(to->match, to->session, actor, relevancy_level(to->match, known));
    }
}

// The departed go first, since a host may have given one's id to a newcomer. The rest are counted by ring.
static void forget_departed(const ViewReplication *to, uint32_t counts[RING_COUNT])
{
    Rows *relevant = &to->view->relevant;
    for (uint32_t i = relevant->count; i-- > 0;) {
        const RelevantActor *known = rows_at(relevant, i);
        bool is_fresh = is_in_view(to->match, known) || is_still_heard(to->match, known);
        bool may_be_gone =
            to->match->relevancy->update_flags[actor_index((ActorId)known->key)] & (FLAG_EMPTY_SLOT | FLAG_NEWS);
        if (!is_fresh || (may_be_gone && !actor_snapshot_find(to->match, (ActorId)known->key))) {
            withdraw(to->session, to->view, known);
            relevancy_remove(to->view, known);
        } else {
            counts[known->ring]++;
        }
    }
}

static void prefetch_row(const Rows *rows, RowHint place)
{
    if (place < rows->count) {
        prefetch(rows_at(rows, place), rows->row_size);
    }
}

// All clients' tables together outgrow the cache, so what is due is asked for well before it is needed.
static void prefetch_due(const ViewReplication *to, uint32_t entry)
{
    const RelevantActor *known = rows_at(&to->view->relevant, entry >> DUE_BITS);
    const Rows *told = to->replica->tables;
    if (entry & DUE_PRESENCE) {
        prefetch(&to->match->relevancy->snapshots[actor_index((ActorId)known->key)], offsetof(ActorSnapshot, hearer));
        prefetch_row(&told[state_kind(RECORD_ACTOR)], known->actor_place);
    }
    if (entry & DUE_METER) {
        sim_prefetch_sightings(to->match->sim, (ActorId)known->key);
        prefetch_row(&told[state_kind(RECORD_METER)], known->meter_place);
    }
    if (entry & DUE_HINT && known->has_hint) {
        prefetch_row(&told[state_kind(RECORD_HINT)], known->hint_place);
        prefetch_row(&to->view->heard_hints, known->heard_hint_place);
    }
}

// Each entry is a relevant actor's index, above what it is due for.
static void list_due(const ViewReplication *to, IdArray *due)
{
    const Rows *relevant = &to->view->relevant;
    ARRAY_RESERVE(due, relevant->count);
    due->count = 0;
    for (uint32_t i = 0; i < relevant->count; i++) {
        unsigned what = due_for(to, rows_at(relevant, i));
        due->items[due->count] = i << DUE_BITS | what;
        due->count += what != 0;
    }
}

void replicate_view(const Match *match, Session *session, PlayerView *view, ViewScratch *scratch)
{
    ViewReplication to = {match, session, &session->connection->replica, view,
                          .player = sim_actor(match->sim, (ActorId)view->key)};
    if (!to.player) {
        return;
    }
    uint32_t counts[RING_COUNT] = {0};
    forget_departed(&to, counts);
    if ((float)view->relevant.count > CROWD * strain_budget(sim_strain(match->sim))->share_of_updates) {
        to.rates = update_rates_choose(match, session->connection, counts);
    }
    note_ranking(&to);
    IdArray *due = &scratch->due;
    list_due(&to, due);
    for (uint32_t i = 0, fetched = 0; i < due->count; i++) {
        while (fetched < min_u32(i + PREFETCH_AHEAD, due->count)) {
            prefetch_due(&to, due->items[fetched++]);
        }
        replicate_what_is_due(&to, rows_at(&view->relevant, due->items[i] >> DUE_BITS), due->items[i]);
    }
}
