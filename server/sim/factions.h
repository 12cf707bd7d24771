// Who is whose ally or enemy. sim_relation() answers for one pair.
#pragma once

#include "sim/crowd.h"

extern const SimModule FACTIONS_MODULE;

// The groups of NPCs among which a character can have enemies, or allies.
Groups factions_enemies_of(const Sim *sim, const Actor *character);
Groups factions_allies_of(const Sim *sim, const Actor *character);
