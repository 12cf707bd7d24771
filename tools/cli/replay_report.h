// What `earshot replay` prints.
#pragma once

#include "recording/detections.h"

// Runs the replay, and tells what the NPCs of that name made of each sound and look. With null it only runs.
bool replay_print_reasons(Replay *replay, const char *npc, Error *error);
bool replay_print_summary(Recording *recording, bool as_json, Error *error);
void replay_print_comparison(const Comparison *comparison, uint32_t tick_hz, bool as_json);
