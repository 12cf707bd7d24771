// Lamps, and how well lit an actor is.
#pragma once

#include "sim/state.h"

extern const SimPart LIGHTING_PART;
void lighting_step(Sim *sim);
// From 0 to 1. It uses `scratch->more_near`.
float lighting_on(const Sim *sim, const Actor *actor, Scratch *scratch);
