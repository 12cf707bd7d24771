// The parts that are in the level now. One that the game places has the number of its id in the names of its contents,
// so those are the same whatever else has come and gone, after a restart and in a replay.
#pragma once

#include "sim/sim.h"

enum {
    FIRST_PLACED_NAME = EARSHOT_FIRST_PLACED_NAME - 1
};

typedef struct Placement {
    int32_t id;
    char name[ACTOR_NAME_SIZE];
    int32_t part; // or NO_NAME
    int32_t mesh; // or 0
    PartPose pose;
    bool has_moved;        // since it was placed
    uint64_t moved_tick;   // the first that has it where it is now
    PartContents contents; // under their full names, and where they are now. Lamps and zones are as they were switched.
    ActorId *actors;       // its NPCs, and then its props; some may be gone
    void *memory;          // of `contents`
} Placement;

static inline uint32_t placement_actor_count(const Placement *placement)
{
    return placement->contents.npcs.count + placement->contents.props.count;
}

// Null where there is none. A placement lasts until it is removed or given another part.
const Placement *sim_placement(const Sim *sim, int32_t id);
// As a command gives it: by its id, or with 0 by its name.
const Placement *sim_placement_by(const Sim *sim, int32_t id, const char *name);
// In the order of their ids.
uint32_t sim_placement_count(const Sim *sim);
const Placement *sim_placement_at(const Sim *sim, uint32_t place);
PlacementEvent placement_event(const Placement *placement);
// Null where the game has sent no such mesh.
LevelPart *sim_mesh(const Sim *sim, int32_t id);

// Its materials are among those of the level. Null, with the reason, where it makes no part.
LevelPart *mesh_command_shape(const MeshCommand *command, const LevelDef *level, Error *error);

// The name, as commands and events give it, of the first of a placement's doors, lights or the like. The rest follow.
int32_t placement_first_name(const WorldDef *world, int32_t id, PartList list);
// The id of the game's placement that a name belongs to, or 0 for a name in the world's lists.
int32_t placement_of_name(int32_t name);

// These three know the world's lists, and what has come and gone with parts. `list_key` is as in the world file.
bool sim_has_name(const Sim *sim, const char *list_key, int32_t name);
// Null also for something that has no text.
const char *sim_name_text(const Sim *sim, const char *list_key, int32_t name);
// NO_NAME where there is none.
int32_t sim_find_name(const Sim *sim, const char *list_key, const char *text);

// The NPC or the prop that a part brought under this name, or NO_ACTOR where it has gone.
ActorId sim_placed_actor(const Sim *sim, PartList list, int32_t name);
// As it is placed now. The name has to exist.
const NpcDef *sim_npc_def(const Sim *sim, int32_t name);

typedef ARRAY(SpawnDef) SpawnArray;
// Replaces `spawns` with the world's own and those of the parts.
void sim_spawns(const Sim *sim, SpawnArray *spawns);
