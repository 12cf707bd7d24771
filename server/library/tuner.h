// Watches the files of a world from a thread of its own, and prepares the settings of each save for the match.
#pragma once

#include "content/tuning.h"
#include "library/level_state.h"

typedef struct Tuner Tuner;

// What came of one save.
typedef struct Save {
    const char *account; // for the designer; one line or several
    bool is_error;       // the old settings stay in force
    const WorldDef *def; // for sim_retune(); null where nothing can change. It lasts as long as the tuner.
    bool has_meshes;     // with `def`: some of its triangles are new
    char *stored_text;   // with `def`: for recorder_retuned(). The taker frees it.
} Save;

// The level is ready, and outlives the tuner. Null where it has no files.
Tuner *tuner_start(const EarshotLevel *level);
// Never waits. Each save has to be applied, since the next builds on it. Its account lasts until another is taken.
bool tuner_take(Tuner *tuner, Save *save);
void tuner_stop(Tuner *tuner);
