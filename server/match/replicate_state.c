#include "match/directory.h"
#include "match/replicate.h"

#include <assert.h>
#include <string.h>

static void replicate_actor(const Match *match, Session *session, const DirectoryEntry *entry)
{
    uint32_t numbers[ACTOR_MAX_NUMBERS];
    memcpy(numbers, match->relevancy->snapshots[actor_index((ActorId)entry->key)].numbers, sizeof numbers);
    numbers[0] = id_to_number(entry_id_for(entry, session));
    replica_set_numbers(&session->connection->replica, RECORD_ACTOR, numbers, NEAREST_PRIORITY / 2, &(RowHint){0});
}

bool replicate_meter(const Match *match, Session *session, EarshotId npc, const Sighting *sighting, RowHint *place)
{
    EarshotMeter meter = {0, npc, directory_id(match, session, sighting->target), sighting->awareness,
                          sighting->in_view};
    uint32_t numbers[LAYOUT_MAX_NUMBERS];
    layout_to_numbers(record_info(RECORD_METER)->layout, &meter, numbers);
    return meter.target && meter.awareness > 0 &&
           replica_set_numbers(&session->connection->replica, RECORD_METER, numbers, METER_PRIORITY, place);
}

static void replicate_beliefs(const Match *match, Session *session, const Actor *npc, EarshotId id)
{
    const Mind *mind = sim_mind(match->sim, npc->id);
    double now_s = sim_time_s(match->sim);
    for (uint32_t i = 0; i < mind->belief_count; i++) {
        const Belief *belief = &mind->beliefs[i];
        EarshotBelief told = {.npc = id,
                              .target = directory_id(match, session, belief->source),
                              .at = to_wire(belief->at),
                              .velocity = to_wire(belief->velocity),
                              .age_s = (float)(now_s - belief->updated_s),
                              .certainty = memory_belief_certainty(belief, &npc->traits->mind, now_s),
                              .sight = belief->by[EARSHOT_SIGHT].tracking,
                              .hearing = belief->by[EARSHOT_HEARING].tracking};
        if (told.target || belief->source == UNKNOWN_SOURCE) {
            replica_set(&session->connection->replica, RECORD_BELIEF, &told, BACKGROUND_PRIORITY);
        }
    }
}

static void replicate_mind(const Match *match, Session *session, const Actor *npc, const DirectoryEntry *entry)
{
    EarshotId id = entry_id_for(entry, session);
    replicate_beliefs(match, session, npc, id);
    SightingList sightings = sim_sightings(match->sim, npc->id);
    for (uint32_t i = 0; i < sightings.count; i++) {
        replicate_meter(match, session, id, &sightings.items[i], &(RowHint){0});
    }
    if (entry->intent.npc != NO_ACTOR) {
        EarshotIntent intent = replicate_encode_intent(match, session, &entry->intent);
        replica_set(&session->connection->replica, RECORD_INTENT, &intent, METER_PRIORITY);
    }
}

void replicate_everything(const Match *match, Session *session)
{
    assert(!is_player(session));
    for (uint32_t i = 0; i < match->entries.count; i++) {
        const DirectoryEntry *entry = rows_at(&match->entries, i);
        const Actor *actor = sim_actor(match->sim, (ActorId)entry->key);
        if (actor) {
            replicate_actor(match, session, entry);
        }
        if (actor && actor->kind == EARSHOT_KIND_NPC) {
            replicate_mind(match, session, actor, entry);
        }
    }
    static const RecordType TOLD[] = {RECORD_ACTOR, RECORD_METER, RECORD_BELIEF, RECORD_INTENT};
    for (size_t i = 0; i < COUNT_OF(TOLD); i++) {
        replica_remove_unset(&session->connection->replica, TOLD[i]);
    }
}
