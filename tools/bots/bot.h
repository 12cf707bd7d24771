// One bot: a real client that sneaks, walks and runs round the level, and now and then throws something or fires.
#pragma once

#include "base/random.h"
#include "base/vec3.h"
#include "tally.h"

typedef struct Bot {
    EarshotClient *client;
    Random random;
    bool has_joined, was_dropped, has_ended;
    EarshotStatus reason; // why it ended

    EarshotPose pose;
    EarshotRoute route;
    uint32_t next_point;
    float stride_m; // since the last footstep
    double acted_s; // 0 while it is not connected
    double asks_s, changes_gait_s, makes_noise_s, counts_hints_s;
    uint64_t bytes_counted;
} Bot;

// Reads what has arrived. Cheap enough to call every few milliseconds.
void bot_listen(Bot *bot, Tally *tally, double now_s);
// Moves and makes noise, for a frame that was due at `due_s`.
void bot_act(Bot *bot, Tally *tally, double due_s);
