#include "match/directory.h"
#include "match/hint_codec.h"
#include "match/interest.h"
#include "match/telling.h"

#include "sim/mix/mix.h"

// Nearer than this, an actor is brought up to date in every tick. Here its priority has halved.
#define NEAR_M 8.0F
static const float HINT_PRIORITIES[] = {
    [BUCKET_HIGH] = 64, [BUCKET_MEDIUM] = 4, [BUCKET_LOW] = 1, [BUCKET_CULL] = 0.25F, [BUCKET_NONE] = 0.5F};

enum {
    // With more acquaintances than this, a client's budget could not carry them all in every tick, so they take turns.
    CROWD = 48,
    FOREGROUND_PER_S = 10, // poses in view, and hints that have a rank
    BACKGROUND_PER_S = 1,  // all the rest, besides with each sound
};

typedef struct Viewer {
    const Match *match;
    Session *session;
    Replica *replica;
    View *view;
    const Actor *player;
    Turns foreground, background;
} Viewer;

// One that has just lost its rank is as urgent as it was, or the client would hold two in High.
static void tell_hint(const Viewer *to, EarshotId emitter, const Hint *hint, Bucket previous)
{
    EarshotHint told = hint_for_client(hint);
    told.listener = to->view->id;
    told.emitter = emitter;
    replica_set(to->replica, RECORD_HINT, &told, max_f(HINT_PRIORITIES[hint->bucket], HINT_PRIORITIES[previous]));
}

static void refresh_hint(const Viewer *to, Acquaintance *known)
{
    const Hint *live = mix_find_hint(to->match->sim, to->player->id, (ActorId)known->key);
    Hint hint;
    bool has_hint = acquaintance_hint(to->match, known, live, &hint);
    if (has_hint) {
        tell_hint(to, known->id, &hint, known->told_bucket);
    } else if (known->has_hint) {
        replica_remove(to->replica, RECORD_HINT, state_key(to->view->id, known->id));
    }
    known->has_hint = has_hint;
    known->told_bucket = hint.bucket;
}

static void refresh_meter(const Viewer *to, Acquaintance *known)
{
    SightingList sightings = sim_sightings(to->match->sim, (ActorId)known->key);
    bool has_meter = false;
    for (uint32_t i = 0; i < sightings.count && !has_meter; i++) {
        has_meter = sightings.items[i].target == to->player->id &&
                    tell_meter(to->match, to->session, known->id, &sightings.items[i]);
    }
    if (known->has_meter && !has_meter) {
        replica_remove(to->replica, RECORD_METER, state_key(known->id, to->view->id));
    }
    known->has_meter = has_meter;
}

// Returns true for an actor that is near.
static bool refresh_actor(const Viewer *to, const Acquaintance *known, const Actor *actor)
{
    if (known->told_in_view) {
        float distance_m = vec3_distance(actor->at, to->player->at);
        tell_actor(to->session, directory_find(to->match, actor->id), NEAREST_PRIORITY / (1 + distance_m / NEAR_M));
        return distance_m < NEAR_M;
    }
    const Mind *mind = sim_mind(to->match->sim, actor->id);
    EarshotActor heard = {.id = known->id,
                          .at = to_wire(known->last_heard.acoustics.apparent_at),
                          .knowledge = EARSHOT_ONLY_HEARD,
                          .kind = actor->kind,
                          .alert = mind ? mind->level : ALERT_IDLE};
    replica_set(to->replica, RECORD_ACTOR, &heard, BACKGROUND_PRIORITY);
    return false;
}

static void refresh_presence(const Viewer *to, Acquaintance *known, const Actor *actor)
{
    known->told_in_view = is_in_view(to->match, known);
    if (is_player(to->session)) {
        known->is_near = refresh_actor(to, known, actor);
        refresh_meter(to, known);
    } else {
        EarshotKnown told = {0, to->view->id, known->id, known->told_in_view ? EARSHOT_IN_VIEW : EARSHOT_ONLY_HEARD};
        replica_set(to->replica, RECORD_KNOWN, &told, NEAREST_PRIORITY);
    }
}

static void untell(Session *session, const View *view, const Acquaintance *known)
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

void untell_view(Session *session, const View *view)
{
    if (!session->connection) {
        return;
    }
    for (uint32_t i = 0; i < view->acquaintances.count; i++) {
        untell(session, view, rows_at(&view->acquaintances, i));
    }
    replica_remove(&session->connection->replica, RECORD_HINT, state_key(view->id, view->id));
}

// The mix lists its hints in order of rank, and the player's own last.
static void note_ranking(const Viewer *to)
{
    const Sim *sim = to->match->sim;
    uint32_t count = mix_hint_count(sim, to->player->id);
    for (uint32_t place = 0; place < count && mix_hint(sim, to->player->id, place)->bucket < BUCKET_CULL; place++) {
        const Hint *hint = mix_hint(sim, to->player->id, place);
        Acquaintance *known = rows_find(&to->view->acquaintances, hint->emitter);
        if (known) {
            known->is_pressing |= known->told_bucket != hint->bucket;
        }
    }
    if (count) {
        tell_hint(to, to->view->id, mix_hint(sim, to->player->id, count - 1), BUCKET_NONE);
    }
}

static void tell_if_due(const Viewer *to, Acquaintance *known)
{
    const Match *match = to->match;
    ActorId id = (ActorId)known->key;
    bool in_view = is_in_view(match, known);
    bool has_news = match->first_event[actor_index(id)];
    bool all_due = !known->id || known->is_pressing || known->told_in_view != in_view ||
                   to->view->acquaintances.count <= CROWD || is_turn_of(id, to->background);
    bool has_turn = is_turn_of(id, to->foreground);
    known->id = known->id ? known->id : id_for(match, to->session, id);
    known->is_pressing = false;
    if (all_due || (known->told_bucket < BUCKET_CULL && has_turn)) {
        refresh_hint(to, known);
    }
    if (all_due || has_news || known->is_near || (in_view && has_turn)) {
        refresh_presence(to, known, sim_actor(match->sim, id));
    }
    if (has_news && is_player(to->session)) {
        tell_events_about(match, to->session, id, in_view);
    }
}

// The departed go first, since a host may have given one's id to a newcomer.
static void forget_departed(const Viewer *to)
{
    Rows *acquaintances = &to->view->acquaintances;
    for (uint32_t i = acquaintances->count; i-- > 0;) {
        const Acquaintance *known = rows_at(acquaintances, i);
        bool is_fresh = is_in_view(to->match, known) || is_still_heard(to->match, known);
        if (!is_fresh || !sim_actor(to->match->sim, (ActorId)known->key)) {
            untell(to->session, to->view, known);
            rows_remove(acquaintances, known->key);
        }
    }
}

void tell_view(const Match *match, Session *session, View *view)
{
    Viewer to = {match,
                 session,
                 &session->connection->replica,
                 view,
                 sim_actor(match->sim, (ActorId)view->key),
                 turns_now(match, FOREGROUND_PER_S),
                 turns_now(match, BACKGROUND_PER_S)};
    if (!to.player) {
        return;
    }
    forget_departed(&to);
    note_ranking(&to);
    for (uint32_t i = 0; i < view->acquaintances.count; i++) {
        tell_if_due(&to, rows_at(&view->acquaintances, i));
    }
}
