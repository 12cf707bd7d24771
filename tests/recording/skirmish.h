// A small world with one of everything, and a script that keeps all of it busy.
#pragma once

#include "content/world.h"
#include "sim/sim.h"

enum {
    SKIRMISH_HZ = 30,
    SKIRMISH_TICKS = 8 * SKIRMISH_HZ,
};

extern const char SKIRMISH_WORLD[];

Sim *skirmish_create(const LoadedWorld *world);
// Gives the next tick's commands, and steps.
void skirmish_step(Sim *sim);

// Records so many ticks, and calls `after_tick`, which may be null, after each.
typedef struct Recorder Recorder;
typedef void SkirmishWatcher(void *user, Sim *sim, Recorder *recorder);
void skirmish_record(const LoadedWorld *world, const char *path, uint32_t ticks, SkirmishWatcher *after_tick,
                     void *user);
