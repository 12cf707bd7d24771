// The part of a mind that remembers targets. mind.c decides what to do about them.
#pragma once

#include "mind/mind.h"

// Longer than any gap between two looks: what was last seen earlier than this has gone out of view.
#define IN_VIEW_S 0.25

// True where this is the first trace of a target, or the first since it was lost.
bool memory_note(Mind *mind, const MindSettings *settings, const Percept *percept, double now_s);
// Of the beliefs that alarmed it, the one that matters most now. Null where all have gone stale.
const Belief *memory_most_pressing(const Mind *mind, double now_s);
// Loses and forgets what has not been sensed for long enough, and reports every change.
void memory_age(Mind *mind, const MindSettings *settings, double now_s, MindUpdate *update);
