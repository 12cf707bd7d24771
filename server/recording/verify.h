// Holds a replay to its recording: every event, keyframe and digest has to come out the same.
#pragma once

#include "recording/replay.h"

typedef struct Verdict {
    bool differs;
    uint64_t tick; // the first that differs, or else the last
    Error how;
} Verdict;

// Runs a replay in the recording's own world. False where the recording turns out to be damaged.
bool replay_verify(Replay *replay, Verdict *verdict, Error *error);
