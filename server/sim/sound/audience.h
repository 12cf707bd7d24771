// Who is worth a path for a sound, and who has really heard it once that is found.
#pragma once

#include "sim/sound/heard_set.h"
#include "sim/sound/pool.h"

// Whether a player would not miss this footstep among the others that it hears. Any worker may ask.
typedef bool StepFilter(const Sim *sim, const Actor *player, const Sound *step, float direct_m);

// What is known of a world's listeners as a whole.
typedef struct Listeners {
    float faintest_db; // nobody hears less
    HeardSet reached;
    StepFilter *is_murmur;
} Listeners;

// A sound's ears come in this order: those worth a path, those that were shed, and the rest. All but the first are
// there only to explain why not.
typedef struct EarCounts {
    uint32_t paths, shed;
    float range_m;
} EarCounts;

// The least level of this sound that the listener hears at the end of a route so long.
float audience_threshold_db(const Sim *sim, const Sound *sound, const Actor *listener, float route_m);
// Appends to `ears`.
EarCounts audience_find(const Sim *sim, const Listeners *audience, const LiveSound *live, IdArray *ears,
                        SimScratch *scratch);
bool audience_reception_arrives(const Sim *sim, const Reception *reception);
// Whether doors or boxes have moved since the sound was last carried to everybody.
bool audience_level_has_changed(const Sim *sim, const LiveSound *live);
