// The core's modules and phases, as step.c and their neighbours use them.
#pragma once

#include "sim/environment/placements.h"
#include "sim/state.h"

// step.c: each calls one hook of every module.
void modules_create(Sim *sim);
void modules_destroy(Sim *sim);
void modules_spawned(Sim *sim, Actor *actor);
void modules_removing(Sim *sim, Actor *actor);
void modules_changed(Sim *sim, Actor *actor);
void modules_retuned(Sim *sim, const WorldDef *before);
void modules_archive(Sim *sim, Archive *archive);

// sim.c: the two halves of sim_create(), short of the world's actors. Only a whole one can be destroyed.
Sim *sim_allocate(const WorldDef *world, const SimConfig *config, Error *error);
void sim_create_modules(Sim *sim, const Level *level);

// roster.c
extern const SimModule ROSTER_MODULE;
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
void actor_wake_if_due(Sim *sim, Actor *actor);

// level_bakes.c. It is created before the other modules, and destroyed after them: they point into its snapshots.
extern const SimModule LEVEL_BAKES_MODULE;
void level_bakes_create(Sim *sim, const Level *first);
void level_bakes_destroy(Sim *sim);
void level_bakes_step(Sim *sim);

// apply.c
bool check_box(const Box *box, Error *error);

// share.c
extern const SimModule SHARING_MODULE;

// doors.c
extern const SimModule DOORS_MODULE;
// Its shape is among the obstacles.
void doors_add(Sim *sim, const Placement *placement);
void doors_forget(Sim *sim, const Placement *placement);
