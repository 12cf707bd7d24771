// What an ear remembers from one sound to the next: masking, flooding and habit.
#pragma once

#include "sim/senses/senses.h"

void ears_ring(Ears *ears, const Reception *reception, double now_s, double until_s);
// The level that this sound has to beat, for the others that are ringing.
float ears_masking_db(const Ears *ears, const HearingSettings *settings, const Reception *reception, double now_s);

// HEARING_HEARD takes it in; otherwise HEARING_MERGED or HEARING_FLOODED.
HearingVerdict ears_take_in(Ears *ears, const HearingSettings *settings, Intake sound, double now_s);

// Counts the sound against its object, or with NO_ACTOR its place. True once the NPC is used to it.
bool ears_are_used_to(Ears *ears, const HearingSettings *settings, Habit sound);
void ears_learn_harmless(Ears *ears, ActorId object);
bool ears_know_harmless(const Ears *ears, ActorId object);
