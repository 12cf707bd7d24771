// Plays a scene in a real match, and notes what a real client, listening as one of its players, would play.
#pragma once

#include "audio/performance.h"
#include "scene/scene.h"

enum {
    AUDITION_MAX_SECONDS = 1800
};

typedef struct Stem {
    char emitter[ACTOR_NAME_SIZE]; // empty for the sounds that nobody made
} Stem;

// All zeroes is empty.
typedef struct Audition {
    Performance performance;
    ARRAY(Stem) stems;
} Audition;

// Where the listener is no player, the error lists those who are.
bool audition_run(Audition *audition, const Scene *scene, const char *listener, bool with_hints, Error *error);
void audition_free(Audition *audition);
