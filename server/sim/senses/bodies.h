// What each NPC knows of those who are down, and of props that are evidence. It learns by finding them, or by a shout.
#pragma once

#include "sim/senses/senses.h"

// Evidence that the NPC does not know of, or an enemy that it is still after.
bool bodies_is_news(const Sim *sim, const Actor *npc, const Actor *body);
// Whether the NPC knows that it is down.
bool bodies_is_known(const Sim *sim, const Actor *npc, const Actor *body);
// The NPC has made out or touched a body that is news to it.
void bodies_find(const Sim *sim, const Actor *npc, const Actor *body, EventArray *events);
// The NPC has watched an enemy go down, who may have been removed or have respawned since.
void bodies_witness_fall(const Sim *sim, const Actor *npc, ActorId enemy);
// An ally has shouted about `subject`. False where that is a body which the NPC already knew of.
bool bodies_take_warning(const Sim *sim, const Actor *npc, ActorId subject);
// Saves or loads the bodies that it knows of.
void bodies_archive(const Sim *sim, const Actor *npc, Archive *archive);
