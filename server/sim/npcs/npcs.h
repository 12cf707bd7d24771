// Joins the motion layer to the tick: minds and doors go in, and poses, events and door changes come out.
#pragma once

#include "motion/motion.h"
#include "sim/state.h"

extern const SimModule NPCS_MODULE;

// A phase of the tick, after the minds have thought.
void npcs_move(Sim *sim);
// A phase before sounds are carried, so that a bark's event and its voice reach a player together.
void npcs_bark(Sim *sim);
// Among the world's NPCs, or NO_NAME where it holds a post that the game gave it.
int32_t npcs_routine_of(const Sim *sim, const Actor *npc);
// The game has moved the NPC, and that is not to become its post.
void npcs_displace(Sim *sim, Actor *npc);
// These NPCs have gone with their part. Whoever has taken over one's routine holds a post where it stands.
void npcs_forget_routines(Sim *sim, int32_t first_name, uint32_t count);
// Between ticks. As motion_swap_level().
MotionLevel *npcs_swap_level(Sim *sim, MotionLevel *next);
// Between ticks. Moves the NPC with what it stands on, and returns the pose for its actor.
Pose npcs_carry(Sim *sim, const Actor *npc, const Carriage *carriage);
