// Bakes a match's level again as it changes, on threads beside the tick, within a share of the processor's time.
#pragma once

#include "content/world.h"
#include "library/log_sink.h"
#include "sim/level_bakes.h"

typedef struct Rebaker Rebaker;

// A bake uses up to `threads`; 0 is one for each core. No tick waits for one, unless it `is_repeatable`: then each is
// swapped in at a fixed tick, and takes what time it needs. Parts that move are kept in the world's cache.
Rebaker *rebaker_create(Sim *sim, const LoadedWorld *world, uint32_t threads, bool is_repeatable, LogSink log);
// Before the simulation is destroyed. What is being baked is given up.
void rebaker_destroy(Rebaker *rebaker);
// Swaps in what is ready, and starts what is wanted.
void rebaker_before_tick(Rebaker *rebaker);
