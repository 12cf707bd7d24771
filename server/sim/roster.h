// The inside of the roster, which roster.c keeps and saving/roster.c saves.
#pragma once

#include "sim/modules.h"

typedef struct RosterSlot {
    ActorId latest_id;
    uint32_t place; // in `of_kind`; or, while it is free, among all the removals
    uint32_t next_free;
    double freed_s;
} RosterSlot;

typedef struct Roster {
    RosterSlot *slots;
    uint32_t free_count, first_free, last_free;
    uint32_t removals;
    ActorId newest;
} Roster;

// Fills the id's slot with an actor as it starts. The caller gives it its traits, and lists it among its kind.
Actor *roster_fill_slot(Sim *sim, ActorId id, const char *name, ActorKind kind, Vec3 at);
// Puts an empty slot last among the free ones.
void roster_free_slot(Sim *sim, uint32_t index);
// As roster_dress(), for a prop. `traits` may be null for those of its kind.
void roster_dress_prop(const Sim *sim, Actor *prop, int32_t kind, int32_t listed);
