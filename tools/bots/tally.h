// What the bots measure between them, and the report of it.
#pragma once

#include "samples.h"

#include <earshot/earshot.h>

#include <stdbool.h>

enum {
    REMEMBERED_SOUNDS = 1 << 16
};

typedef struct Tally {
    uint32_t bots, joined, dropped;
    uint64_t alerts_seen, sounds_made, sounds_heard, corrections, rejections;
    uint64_t hints[EARSHOT_BUCKETS];
    double walked_m;
    double bytes_received, connected_s; // summed over the bots

    double sound_due_s[REMEMBERED_SOUNDS]; // by the low bits of a sound's game_id
    uint32_t first_sound_id;               // so that another run's sounds are not taken for ours
    Samples sound_to_hint, server_tick, own_lag;
    EarshotTick first_tick, last_tick;
} Tally;

// Returns the game_id for a sound that should have been sent at `due_s`.
uint32_t tally_sound_made(Tally *tally, double due_s);
void tally_sound_heard(Tally *tally, const EarshotSoundEvent *event, double now_s);
void tally_tick(Tally *tally, const EarshotTick *tick);

// Whether the bots ran so late that the figures say more about them than about the server.
bool tally_blames_the_bots(const Tally *tally);
void tally_print(const Tally *tally, bool as_json);
