#include "match/directory.h"

#include "match/relevancy.h"
#include "match/replicate.h"
#include "sim/environment/placements.h"

#include <assert.h>

DirectoryEntry *directory_add_as(Match *match, ActorId actor, EarshotId id)
{
    DirectoryEntry *entry = rows_insist(&match->entries, actor);
    entry->id = id;
    ((IdRow *)rows_insist(&match->server_ids, id))->actor = actor;
    return entry;
}

DirectoryEntry *directory_add(Match *match, ActorId actor)
{
    DirectoryEntry *entry = directory_find(match, actor);
    return entry ? entry : directory_add_as(match, actor, EARSHOT_FIRST_SERVER_ID | ++match->last_id);
}

void directory_drop(Match *match, ActorId actor)
{
    const DirectoryEntry *entry = directory_find(match, actor);
    if (entry) {
        directory_release(match, actor);
        rows_remove(&match->server_ids, entry->id);
        rows_remove(&match->entries, actor);
    }
}

EarshotId directory_id(const Match *match, const Session *session, ActorId actor)
{
    // A player owns nobody else, and the snapshot is likelier to be in the cache.
    const ActorSnapshot *snapshot = is_player(session) ? actor_snapshot_find(match, actor) : NULL;
    if (snapshot) {
        return actor == session->actor ? EARSHOT_SELF : snapshot->id;
    }
    const DirectoryEntry *entry = directory_find(match, actor);
    return entry ? entry_id_for(entry, session) : 0;
}

ActorId directory_actor(const Match *match, const Session *session, EarshotId id)
{
    if (id >= ACTOR_BY_NAME && !is_player(session)) {
        ActorId actor =
            sim_placed_actor(match->sim, id >= PROP_BY_NAME ? PART_PROPS : PART_NPCS, (int32_t)NAME_OF_ACTOR(id) - 1);
        return directory_find(match, actor) ? actor : NO_ACTOR;
    }
    const IdRow *row = rows_find(id < EARSHOT_FIRST_SERVER_ID ? &session->own_ids : &match->server_ids, id);
    return row && sim_actor(match->sim, row->actor) ? row->actor : NO_ACTOR;
}

void directory_give(Match *match, ActorId actor, Session *owner, EarshotId own_id, bool listens)
{
    assert(own_id && own_id < EARSHOT_FIRST_SERVER_ID);
    DirectoryEntry *entry = directory_add(match, actor);
    entry->owner = owner;
    entry->own_id = own_id;
    entry->listens = listens;
    entry->is_counted = !is_player(owner) && sim_actor(match->sim, actor)->kind == EARSHOT_KIND_PLAYER;
    match->counts.hosted_players += entry->is_counted;
    ((IdRow *)rows_insist(&owner->own_ids, own_id))->actor = actor;
    if (listens) {
        relevancy_open_view(owner, actor, own_id);
    }
}

// The entry keeps its owner, so that the last events about the actor still use the owner's id.
void directory_release(Match *match, ActorId actor)
{
    DirectoryEntry *entry = directory_find(match, actor);
    Session *owner = entry->owner;
    if (!owner) {
        return;
    }
    const IdRow *row = rows_find(&owner->own_ids, entry->own_id);
    if (row && row->actor == actor) {
        rows_remove(&owner->own_ids, entry->own_id);
    }
    PlayerView *view = rows_find(&owner->views, actor);
    if (view) {
        replicate_withdraw_view(owner, view);
        relevancy_close_view(owner, view);
    }
    match->counts.hosted_players -= entry->is_counted;
    entry->listens = entry->is_counted = false;
}
