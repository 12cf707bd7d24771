// Props: contacts from the game's physics become sounds, and blame for them.
#pragma once

#include "sim/state.h"

extern const SimModule PROPS_MODULE;
void props_step(Sim *sim);

// It has only just spawned or woken.
bool props_is_settling(const Sim *sim, const Actor *prop);
// Passes on the touches that have come in so far. Call it before asking who is to blame.
void blame_spread(Sim *sim);
// The NPC whose doing it is if the prop moves or sounds now, or null.
const Actor *blame_culprit(const Sim *sim, const Actor *prop);
