// What is left out when the server cannot keep up. The simulation has no clock, so it is told its strain by a
// command, and a recording replays what was shed.
#pragma once

#include <stdint.h>

enum {
    STRAIN_MOST = 5
};

#define UNLIMITED UINT32_MAX
// A sound of this importance or more is a great one: by default shouts, abilities and weapons.
#define GREAT_IMPORTANCE 70.0F
// A great sound reaches every NPC this close, whatever the strain.
#define BESIDE_M 5.0F

// Where there are more than these, the nearest are served.
typedef struct LoadBudget {
    uint32_t ears_for_lesser_sound, ears_for_great_sound;
    uint32_t strangers_per_look; // beside those whom the NPC is already noticing
    float share_of_updates;      // of poses and hints, that a player in a crowd gets
} LoadBudget;

const LoadBudget *strain_budget(int32_t strain);
