// Who is near a place. Actors are hashed in groups, so a guard among a thousand allies never visits one of them
// while it looks or listens for enemies.
#pragma once

#include "sim/state.h"

// A mask of groups. The low bits are the awake NPCs without a team, a bit for each faction.
typedef uint64_t Groups;

#define GROUP_FACTIONS ((Groups)UINT32_MAX)
#define GROUP_TEAMED_NPCS ((Groups)1 << 32)
#define GROUP_PLAYERS ((Groups)1 << 33)
#define GROUP_EVIDENCE ((Groups)1 << 34)       // NPCs that are down, and props that alarm as they do
#define GROUP_STIRRING_PROPS ((Groups)1 << 35) // distractions that are moving
#define GROUP_OTHER_PROPS ((Groups)1 << 36)
#define GROUP_AWAKE_NPCS (GROUP_FACTIONS | GROUP_TEAMED_NPCS)
#define GROUP_ALL (((Groups)1 << 37) - 1)
// On its own, this finds those awake NPCs and players who have lately strayed or got their hearing back.
#define GROUP_FRESH_EARS ((Groups)1 << 37)

extern const SimModule CROWD_MODULE;
void crowd_step(Sim *sim);

bool crowd_has_any(const Sim *sim, Groups groups);
// Replaces `scratch->near` with at least those who have any part of their body within `radius_m`.
void crowd_find(const Sim *sim, Groups groups, Vec3 centre, float radius_m, SimScratch *scratch);

// Moves the `most` nearest of `ids`, and any NPC within `spared_m`, to the front. Returns how many those are.
uint32_t crowd_keep_nearest(const Sim *sim, ActorId *ids, uint32_t count, uint32_t most, Vec3 centre, float spared_m,
                            SimScratch *scratch);

// Neighbours read the same walls and the same actors, so work that goes in this order finds them in the cache.
const IdArray *crowd_npcs_by_place(const Sim *sim);
const IdArray *crowd_players_by_place(const Sim *sim);

bool crowd_prop_is_stirring(const Actor *prop);
