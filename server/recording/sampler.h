// Chooses what a recording keeps of each tick. A keyframe is spread over a second's ticks, a share of the actors in
// each, so that no tick is slower than the others.
#pragma once

#include "recording/batch.h"

typedef struct Sampler Sampler;

// The simulation outlives it.
Sampler *sampler_create(const Sim *sim);
void sampler_destroy(Sampler *sampler);

// Any so many ticks in a row show every actor, door and box.
uint32_t sampler_keyframe_ticks(const Sim *sim);
// Once after each step: adds the tick's records, from STATE_STEP to STATE_TICK_END.
void sampler_take(Sampler *sampler, Batch *batch);
