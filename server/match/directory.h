// Who is who. Each actor has one id from the server, and another from the session that owns it.
#pragma once

#include "match/state.h"

// An entry lasts until the actor's removal has been published. Adding or dropping one moves the others.
Entry *directory_add(Match *match, ActorId actor);
void directory_drop(Match *match, ActorId actor);

static inline Entry *directory_find(const Match *match, ActorId actor)
{
    return rows_find(&match->entries, actor);
}

// While a tick is published. Null for one that has been removed.
static inline const Portrait *portrait_of(const Match *match, ActorId actor)
{
    const Portrait *portrait = &match->portraits[actor_index(actor)];
    return !(match->reminders[actor_index(actor)] & REMIND_EMPTY_SLOT) && portrait->actor == actor ? portrait : NULL;
}

static inline EarshotId entry_id_for(const Entry *entry, const Session *session)
{
    return entry->owner == session ? entry->own_id : entry->id;
}

// 0 for NO_ACTOR, and for an actor that is long gone.
EarshotId id_for(const Match *match, const Session *session, ActorId actor);
// NO_ACTOR where the session's id names nothing that exists.
ActorId actor_for(const Match *match, const Session *session, EarshotId id);

void directory_give(Match *match, ActorId actor, Session *owner, EarshotId own_id, bool listens);
// Frees the owner's id for another actor.
void directory_release(Match *match, ActorId actor);
