// The core's parts and phases, as step.c and their neighbours use them.
#pragma once

#include "sim/environment/placements.h"
#include "sim/state.h"

// step.c: each calls one hook of every part.
void parts_create(Sim *sim);
void parts_destroy(Sim *sim);
void parts_spawned(Sim *sim, Actor *actor);
void parts_removing(Sim *sim, Actor *actor);
void parts_changed(Sim *sim, Actor *actor);
void parts_retuned(Sim *sim, const WorldDef *before);
void parts_archive(Sim *sim, Archive *archive);

// sim.c: the two halves of sim_create(), short of the world's actors. Only a whole one can be destroyed.
Sim *sim_allocate(const WorldDef *world, const SimConfig *config, Error *error);
void sim_create_parts(Sim *sim, const Level *level);

// roster.c
extern const SimPart ROSTER_PART;
// Spawns those of the world's NPCs and props whose slots have never been used.
bool roster_populate(Sim *sim, Error *error);
// Of whoever has the slot, or had it last.
ActorId roster_latest_id(const Sim *sim, uint32_t index);
uint32_t roster_free_slots(const Sim *sim);
// Spawns its NPCs and props, for whom there is room.
void roster_add_placed(Sim *sim, Placement *placement);
// Gives a character an archetype's traits, and the switches that come with them.
void roster_dress(Actor *actor, int32_t archetype, const Traits *traits);

// actor_commands.c
void actor_wake_all(Sim *sim);

// level_bakes.c. It is created before the other parts, and destroyed after them: they point into its snapshots.
extern const SimPart LEVEL_BAKES_PART;
void level_bakes_create(Sim *sim, const Level *first);
void level_bakes_destroy(Sim *sim);
void level_bakes_step(Sim *sim);

// apply.c
bool check_box(const Box *box, Error *error);

// share.c
extern const SimPart SHARING_PART;

// doors.c
extern const SimPart DOORS_PART;
// Its shape is among the obstacles.
void doors_add(Sim *sim, const Placement *placement);
void doors_forget(Sim *sim, const Placement *placement);
