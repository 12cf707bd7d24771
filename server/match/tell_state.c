#include "match/directory.h"
#include "match/hint_codec.h"
#include "match/interest.h"
#include "match/telling.h"

#include "sim/mix/mix.h"

#include <string.h>

// How fast an unsent change grows urgent.
#define NEAREST_PRIORITY 8.0F
#define HALF_PRIORITY_M 8.0F
#define METER_PRIORITY 6.0F
#define BACKGROUND_PRIORITY 1.0F
static const float HINT_PRIORITIES[] = {
    [BUCKET_HIGH] = 64, [BUCKET_MEDIUM] = 4, [BUCKET_LOW] = 1, [BUCKET_CULL] = 0.25F, [BUCKET_NONE] = 0.5F};

static EarshotName name_in_world(const Match *match, const Actor *actor)
{
    const WorldDef *world = sim_world(match->sim);
    if (actor->def) {
        return name_to_wire((int32_t)(actor->def - world->npcs.items));
    }
    // A prop of the world file keeps its traits in its own definition.
    uintptr_t offset = (uintptr_t)actor->prop - (uintptr_t)world->props.items;
    return actor->prop && offset < world->props.count * sizeof(PropDef)
               ? name_to_wire((int32_t)(offset / sizeof(PropDef)))
               : 0;
}

static uint32_t alert_level(const Match *match, ActorId actor)
{
    const Mind *mind = sim_mind(match->sim, actor);
    return mind ? mind->level : ALERT_IDLE;
}

void describe_actors(Match *match)
{
    for (uint32_t i = 0; i < match->entries.count; i++) {
        Entry *entry = rows_at(&match->entries, i);
        const Actor *actor = sim_actor(match->sim, (ActorId)entry->key);
        if (!actor) {
            continue;
        }
        EarshotActor told = {.id = entry->id,
                             .at = to_wire(actor->at),
                             .kind = actor->kind,
                             .alert = alert_level(match, actor->id),
                             .facing = to_wire(actor->facing),
                             .gait = actor->gait,
                             .stance = actor->stance,
                             .life = actor->life,
                             .team = (uint32_t)actor->team,
                             .faction = name_to_wire(actor->faction),
                             .archetype = name_to_wire(actor->archetype),
                             .name = name_in_world(match, actor),
                             .host_id = entry->owner && !is_player(entry->owner) ? entry->own_id : 0};
        layout_to_numbers(record_info(RECORD_ACTOR)->layout, &told, entry->numbers);
    }
}

static void tell_actor(Session *session, const Entry *entry, float priority)
{
    uint32_t numbers[ACTOR_MAX_NUMBERS];
    memcpy(numbers, entry->numbers, sizeof numbers);
    numbers[0] = id_to_number(entry_id_for(entry, session));
    replica_set_numbers(&session->connection->replica, RECORD_ACTOR, numbers, priority);
}

static void tell_meter(const Match *match, Session *session, EarshotId npc, const Sighting *sighting)
{
    EarshotMeter meter = {0, npc, id_for(match, session, sighting->target), sighting->awareness, sighting->in_view};
    if (meter.target && meter.awareness > 0) {
        replica_set(&session->connection->replica, RECORD_METER, &meter, METER_PRIORITY);
    }
}

static void tell_hint(Session *session, EarshotId listener, EarshotId emitter, const Hint *hint)
{
    EarshotHint told = hint_for_client(hint);
    told.listener = listener;
    told.emitter = emitter;
    replica_set(&session->connection->replica, RECORD_HINT, &told, HINT_PRIORITIES[hint->bucket]);
}

static void tell_player_of(const Match *match, Session *session, const Acquaintance *known, const Entry *entry)
{
    const Actor *actor = sim_actor(match->sim, (ActorId)known->key);
    if (is_in_view(match, known)) {
        float distance_m = vec3_distance(actor->at, sim_actor(match->sim, session->actor)->at);
        tell_actor(session, entry, NEAREST_PRIORITY / (1 + distance_m / HALF_PRIORITY_M));
    } else {
        EarshotActor heard = {.id = entry->id,
                              .at = to_wire(known->last_heard.acoustics.apparent_at),
                              .knowledge = EARSHOT_ONLY_HEARD,
                              .kind = actor->kind,
                              .alert = alert_level(match, actor->id)};
        replica_set(&session->connection->replica, RECORD_ACTOR, &heard, BACKGROUND_PRIORITY);
    }
    SightingList sightings = sim_sightings(match->sim, actor->id);
    for (uint32_t i = 0; i < sightings.count; i++) {
        if (sightings.items[i].target == session->actor) {
            tell_meter(match, session, entry->id, &sightings.items[i]);
        }
    }
    for (uint32_t next = entry->first_event; next; next = match->next_event.items[next - 1]) {
        tell_event_if_fair(match, session, &sim_events(match->sim).items[next - 1], is_in_view(match, known));
    }
}

void tell_view(const Match *match, Session *session, const View *view)
{
    ActorId player = (ActorId)view->key;
    EarshotId listener = id_for(match, session, player);
    for (uint32_t i = 0; i < view->acquaintances.count; i++) {
        const Acquaintance *known = rows_at(&view->acquaintances, i);
        const Entry *entry = directory_find(match, (ActorId)known->key);
        EarshotId id = entry_id_for(entry, session);
        Hint hint;
        if (acquaintance_hint(match, known, mix_find_hint(match->sim, player, (ActorId)known->key), &hint)) {
            tell_hint(session, listener, id, &hint);
        }
        if (is_player(session)) {
            tell_player_of(match, session, known, entry);
        } else {
            EarshotKnown told = {0, listener, id, is_in_view(match, known) ? EARSHOT_IN_VIEW : EARSHOT_ONLY_HEARD};
            replica_set(&session->connection->replica, RECORD_KNOWN, &told, NEAREST_PRIORITY);
        }
    }
    uint32_t hint_count = mix_hint_count(match->sim, player);
    if (hint_count) {
        tell_hint(session, listener, listener, mix_hint(match->sim, player, hint_count - 1));
    }
}

static void tell_beliefs(const Match *match, Session *session, const Actor *npc, EarshotId id)
{
    const Mind *mind = sim_mind(match->sim, npc->id);
    double now_s = sim_time_s(match->sim);
    for (uint32_t i = 0; i < mind->belief_count; i++) {
        const Belief *belief = &mind->beliefs[i];
        EarshotBelief told = {.npc = id,
                              .target = id_for(match, session, belief->source),
                              .at = to_wire(belief->at),
                              .velocity = to_wire(belief->velocity),
                              .age_s = (float)(now_s - belief->updated_s),
                              .certainty = belief_certainty(belief, &npc->traits->mind, now_s),
                              .sight = belief->by[SENSE_SIGHT].tracking,
                              .hearing = belief->by[SENSE_HEARING].tracking};
        if (told.target || belief->source == UNKNOWN_SOURCE) {
            replica_set(&session->connection->replica, RECORD_BELIEF, &told, BACKGROUND_PRIORITY);
        }
    }
}

static void tell_mind(const Match *match, Session *session, const Actor *npc, const Entry *entry)
{
    EarshotId id = entry_id_for(entry, session);
    tell_beliefs(match, session, npc, id);
    SightingList sightings = sim_sightings(match->sim, npc->id);
    for (uint32_t i = 0; i < sightings.count; i++) {
        tell_meter(match, session, id, &sightings.items[i]);
    }
    if (entry->intent.npc != NO_ACTOR) {
        EarshotIntent intent = intent_for_client(match, session, &entry->intent);
        replica_set(&session->connection->replica, RECORD_INTENT, &intent, METER_PRIORITY);
    }
}

void tell_everything(const Match *match, Session *session)
{
    for (uint32_t i = 0; i < match->entries.count; i++) {
        const Entry *entry = rows_at(&match->entries, i);
        const Actor *actor = sim_actor(match->sim, (ActorId)entry->key);
        if (actor) {
            tell_actor(session, entry, NEAREST_PRIORITY / 2);
        }
        if (actor && actor->kind == ACTOR_NPC) {
            tell_mind(match, session, actor, entry);
        }
    }
}
