// Movement becomes velocity and footsteps, in the same way for players and NPCs.
#pragma once

#include "sim/state.h"

void footsteps_step(Sim *sim);
