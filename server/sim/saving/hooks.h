// What the modules of a simulation use in their `archive` hooks, beside save/archive.h.
#pragma once

#include "level/part.h"
#include "save/archive.h"
#include "sim/state.h"

// Masks of ActorKind.
enum {
    KIND_PLAYER = 1 << EARSHOT_KIND_PLAYER,
    KIND_NPC = 1 << EARSHOT_KIND_NPC,
    KIND_PROP = 1 << EARSHOT_KIND_PROP,
    KIND_ANY = KIND_PLAYER | KIND_NPC | KIND_PROP,
};

// A group for each actor of those kinds. A load comes to each at most once, and finds it as it was spawned.
typedef void ActorArchiver(Sim *sim, Actor *actor, Archive *archive);
void saving_actors(Sim *sim, Archive *archive, const char *key, unsigned kinds, ActorArchiver *archiver);

// For a struct that has a table of settings already, as a command and an event do.
void saving_settings(Archive *archive, const SettingTable *table, void *fields);
// A load gives the command to the simulation, which validates it. For what the game adds, such as boxes.
void saving_command(Sim *sim, Archive *archive, Command command);

// roster.c
// Before the modules are created: decides which slot each saved one gets, and makes room for them.
void saving_map_slots(Sim *sim, Archive *archive);
void saving_roster(Sim *sim, Archive *archive);
// After all else: the world's own actors that a patch has moved or removed.
void saving_world_actors(Sim *sim, Archive *archive);

// events.c
extern const SimModule PENDING_EVENTS_MODULE;

// level.c
extern const SimModule SAVED_LEVEL_MODULE;

// pieces.c
// How the boxes and the parts have moved lately.
void saving_rests(Sim *sim, Archive *archive);
// A load finds the part by its geometry and retains it. Where none has that, the item of the list is dropped.
void saving_shape(Sim *sim, Archive *archive, LevelPart **part);
void saving_piece(Sim *sim, Archive *archive, Piece *piece);
