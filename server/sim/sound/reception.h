// From one sound to the ears that were chosen for it.
#pragma once

#include "sim/sound/audience.h"

// Fills in receptions that have only their sound and their listener. Drops those that do not arrive, unless they are to
// be explained, and returns how many are left.
uint32_t receptions_find(const Sim *sim, const Listeners *audience, float range_m, Reception *receptions,
                         uint32_t count, SimScratch *scratch);
