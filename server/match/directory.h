// Who is who. Each actor has one id from the server, and another from the session that owns it.
#pragma once

#include "match/session.h"

// Which commands last put an actor somewhere, until a pose from after them has come.
typedef struct Placing {
    const Session *by;        // whose serials these are, or null
    uint32_t spawned, placed; // the second may be a teleport's
    bool is_unposed;          // since a host spawned it
    bool is_as_saved;         // nothing has posed it since a load, so its count of teleports is not known
} Placing;

// An actor, as clients know it.
typedef struct DirectoryEntry {
    uint64_t key; // its ActorId
    EarshotId id; // never reused
    Session *owner;
    EarshotId own_id;   // what the owner calls it
    bool listens;       // its owner gets its sounds
    bool is_counted;    // among the hosted players
    uint32_t teleports; // of the latest pose from a host
    Placing placing;
    IntentEvent intent; // `npc` is NO_ACTOR until it has one
} DirectoryEntry;

typedef struct IdRow {
    uint64_t key; // an EarshotId
    ActorId actor;
} IdRow;

// An entry lasts until the actor's removal has been published. Adding or dropping one moves the others.
DirectoryEntry *directory_add(Match *match, ActorId actor);
// Neither the actor nor the id has one yet.
DirectoryEntry *directory_add_as(Match *match, ActorId actor, EarshotId id);
void directory_drop(Match *match, ActorId actor);

static inline DirectoryEntry *directory_find(const Match *match, ActorId actor)
{
    return rows_find(&match->entries, actor);
}

static inline EarshotId entry_id_for(const DirectoryEntry *entry, const Session *session)
{
    return entry->owner == session ? entry->own_id : entry->id;
}

// 0 for NO_ACTOR, and for an actor that is long gone.
EarshotId directory_id(const Match *match, const Session *session, ActorId actor);
// NO_ACTOR where the session's id names nothing that exists.
ActorId directory_actor(const Match *match, const Session *session, EarshotId id);

void directory_give(Match *match, ActorId actor, Session *owner, EarshotId own_id, bool listens);
// Frees the owner's id for another actor.
void directory_release(Match *match, ActorId actor);
