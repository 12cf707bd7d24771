// A large match to measure: real SDK clients in this process, who roam a level among NPCs and shoot.
//
//     each tick:
//         workload_play(workload);  // the clients' share, which a server would not pay for
//         local_match_ingest(workload_match(workload));
//         sim_step(sim);
//         local_match_send(workload_match(workload));
#pragma once

#include "content/world.h"
#include "local/local_match.h"

typedef struct Workload Workload;

typedef struct WorkloadDef {
    uint32_t players, npcs;
    uint32_t one_gunner_in; // so many players
    uint32_t radios;        // props, each with a running sound
} WorkloadDef;

// To lay over the world: shots carry 60 m, steps 16 m and sight 40 m.
const Json *workload_settings(Arena *arena);
// With those. Without a path, it is rooms and corridors for so many actors. The arena outlives the world.
LoadedWorld *workload_load_world(WorldSource source, uint32_t actor_count, Arena *arena, Error *error);
// Whatever `config` says, it has room for just these actors and the world's own.
Sim *workload_create_sim(const LoadedWorld *world, const WorkloadDef *def, SimConfig config, Error *error);

// Spreads the actors evenly over the level, which needs a navmesh. The simulation outlives the workload.
Workload *workload_create(Sim *sim, const WorkloadDef *def, Error *error);
void workload_destroy(Workload *workload);

LocalMatch *workload_match(const Workload *workload);
// Each client reads what it was sent, moves, and perhaps fires.
void workload_play(Workload *workload);
