// What a running match can take from a world file that has changed, and an account of it by key.
//
//     Tuning *tuning = tuning_create(world, previous_tuning, changed_world);
//     sim_retune(sim, &tuning->file.def);
#pragma once

#include "content/bakes.h"
#include "content/level_edits.h"
#include "content/world_file.h"

typedef struct Tuning {
    WorldFile file;         // the settings that were running, with those changes that need no restart
    uint32_t applied_count; // of those changes
    uint32_t waiting_count; // of the others
    const char *account;    // a line for each, up to a limit; empty where nothing differs
    RetunedReverb reverb;
    LevelEdits edits;
    Arena arena;
} Tuning;

// Each builds on the one before.
typedef ARRAY(Tuning *) Tunings;

// Null where there is none.
const Tuning *tunings_latest(const Tunings *tunings);
void tunings_free(Tunings *tunings);

// `previous` is the latest tuning of `world`, or null. The result shares what has not changed with those two, so they
// outlive it; `changed` need not. A change of materials, air or zones bakes the reflected field again.
Tuning *tuning_create(const LoadedWorld *world, const Tuning *previous, const LoadedWorld *changed);
// For a world without triangles. `meshes` is as for level_edits_apply().
Tuning *tuning_create_recorded(const LoadedWorld *world, const Tuning *previous, const LoadedWorld *changed,
                               const Mesh *meshes);
void tuning_free(Tuning *tuning);
// The end of an account, which lists what needs a restart. It may be empty.
const char *tuning_restart_lines(const char *account);
