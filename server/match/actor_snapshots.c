// Hundreds of clients may know of one actor, so all that they need of it is gathered and quantised once a tick.
#include "match/directory.h"
#include "match/event_index.h"
#include "match/relevancy.h"
#include "match/silhouette.h"
#include "match/update_rate.h"

#include <string.h>

enum {
    ENTRIES_AHEAD = 6
};

static void quantise(const DirectoryEntry *entry, const Actor *actor, ActorSnapshot *snapshot)
{
    EarshotActor told = {.id = entry->id,
                         .at = to_wire(actor->at),
                         .kind = actor->kind,
                         .alert = snapshot->alert,
                         .facing = to_wire(actor->facing),
                         .gait = actor->gait,
                         .stance = actor->stance,
                         .life = actor->life,
                         .team = (uint32_t)actor->team,
                         .faction = name_to_wire(actor->faction),
                         .archetype = name_to_wire(actor->archetype),
                         .name = name_to_wire(actor->listed),
                         .host_id = entry->owner && !is_player(entry->owner) ? entry->own_id : 0};
    layout_to_numbers(record_info(RECORD_ACTOR)->layout, &told, snapshot->numbers);
}

static UpdateRate slowest_rate_due(const Match *match, uint32_t slot)
{
    uint32_t tenth_ticks = sim_config(match->sim)->tick_hz / 10;
    uint32_t turn = match->tick + slot;
    uint32_t halvings = (uint32_t)__builtin_ctz(turn / tenth_ticks | 1U << (UPDATE_BACKGROUND - UPDATE_10_HZ));
    return turn % tenth_ticks ? UPDATE_EVERY_TICK : UPDATE_10_HZ + halvings;
}

static void prefetch_ahead_of(const Match *match, uint32_t item)
{
    if (item + 2 * ENTRIES_AHEAD < match->entries.count) {
        const DirectoryEntry *later = rows_at(&match->entries, item + 2 * ENTRIES_AHEAD);
        const DirectoryEntry *sooner = rows_at(&match->entries, item + ENTRIES_AHEAD);
        sim_prefetch(match->sim, (ActorId)later->key);
        const Actor *actor = sim_actor(match->sim, (ActorId)sooner->key);
        prefetch(actor ? &actor->listed : NULL, 1);
    }
}

static void take_snapshot(void *context, uint32_t item, uint32_t worker)
{
    (void)worker;
    const Match *match = context;
    const DirectoryEntry *entry = rows_at(&match->entries, item);
    prefetch_ahead_of(match, item);
    const Actor *actor = sim_actor(match->sim, (ActorId)entry->key);
    if (!actor) {
        return;
    }
    const Mind *mind = sim_mind(match->sim, actor->id);
    uint32_t slot = actor_index(actor->id);
    ActorSnapshot *snapshot = &match->relevancy->snapshots[slot];
    unsigned flags = (2U << slowest_rate_due(match, slot)) - 1;
    flags |= match->event_index->about.first[slot] ? FLAG_NEWS : 0;
    flags |= snapshot->actor != actor->id ? FLAG_NEW_HOLDER | FLAG_NEWS : 0;
    *snapshot = (ActorSnapshot){actor->id,
                                entry->id,
                                actor->at,
                                actor_eye(actor),
                                silhouette_bounds(actor),
                                actor->velocity,
                                .kind = (uint8_t)actor->kind,
                                .alert = (uint8_t)(mind ? mind->level : EARSHOT_IDLE),
                                .is_visible = actor->detectable[EARSHOT_SIGHT]};
    quantise(entry, actor, snapshot);
    match->relevancy->update_flags[slot] = (uint8_t)flags;
}

static void hash_by_place(Match *match)
{
    for (uint32_t kind = 0; kind < LOOK_FOR_DOORS; kind++) {
        spatial_hash_clear(match->relevancy->places[kind]);
    }
    for (uint32_t slot = 0; slot < sim_config(match->sim)->max_actors; slot++) {
        if (!(match->relevancy->update_flags[slot] & FLAG_EMPTY_SLOT)) {
            spatial_hash_add(match->relevancy->places[match->relevancy->snapshots[slot].kind], slot,
                             match->relevancy->snapshots[slot].at);
        }
    }
    for (uint32_t kind = 0; kind < LOOK_FOR_DOORS; kind++) {
        spatial_hash_build(match->relevancy->places[kind]);
    }
}

void actor_snapshots_take(Match *match)
{
    memset(match->relevancy->update_flags, FLAG_EMPTY_SLOT, sim_config(match->sim)->max_actors);
    workers_run(sim_config(match->sim)->workers, match->entries.count, take_snapshot, match);
    hash_by_place(match);
}
