// Which sounds an NPC's ears can take in at all. Propagation spares itself the paths that this rules out, and hearing
// judges the rest by the same rules.
#pragma once

#include "sim/crowd.h"
#include "sim/sound/sound.h"

typedef struct Zoning {
    int32_t degree;     // 0 where it meets no zone
    float threshold_db; // the lowest in range; infinite where none is
} Zoning;

// Tests a sound against the NPC's hearing zones.
Zoning audibility_zone(const HearingSettings *hearing, AlertLevel level, float level_db, float route_m, float walls_db);
// At any distance and any alert level.
float audibility_faintest_db(const HearingSettings *hearing);
// The least level that the NPC hears at the end of a route this long; infinite where that is beyond every zone.
float audibility_threshold_db(const Sim *sim, const Actor *npc, float route_m);
// What can be said before the sound is propagated; HEARING_HEARD for nothing against it.
HearingVerdict audibility_of_source(const Sim *sim, const Actor *npc, const Sound *sound);
// Whether the sound could alarm the NPC, or mask one that would.
bool audibility_matters(const Sim *sim, const Actor *npc, const Sound *sound);
// The groups of the NPCs to whom it could.
Groups audibility_groups(const Sim *sim, const Sound *sound);
