// What an ear remembers from one sound to the next: masking, flooding and habit.
#pragma once

#include "base/random.h"
#include "sim/senses/senses.h"
#include "sim/sound/sound.h"

#include <assert.h>

enum {
    MAX_MASKERS = 4,
    MAX_HABITS = 16,
};

// A sound that is still ringing in the ear.
typedef struct Masker {
    uint32_t serial;
    float level_db;
    Vec3 from;
    double until_s;
} Masker;

// A sound that was taken in during the last second.
typedef struct RecentSound {
    float importance, level_db;
    Vec3 at;
    double until_s;
} RecentSound;

// An object, or a place, that keeps making noise.
typedef struct Habituation {
    ActorId object;
    Vec3 at;
    int32_t count;
    float importance, source_db; // the most that it has had
    bool harmless;               // it has been seen to be
    double heard_s;
} Habituation;

typedef struct Ears {
    Random random;
    Masker maskers[MAX_MASKERS];
    RecentSound recent[HEARING_MAX_PER_S];
    Habituation habits[MAX_HABITS];
} Ears;

typedef struct HearingState {
    Ears *ears; // by actor
} HearingState;

static inline Ears *ears_of(const Sim *sim, const Actor *npc)
{
    assert(npc->kind == EARSHOT_KIND_NPC);
    return &sim->hearing->ears[actor_index(npc->id)];
}

void ears_ring(Ears *ears, const Reception *reception, double now_s, double until_s);
// The level that this sound has to beat, for the others that are ringing.
float ears_masking_db(const Ears *ears, const HearingSettings *settings, const Reception *reception, double now_s);

// HEARING_HEARD takes it in; otherwise HEARING_MERGED or HEARING_FLOODED.
HearingVerdict ears_take_in(Ears *ears, const HearingSettings *settings, RecentSound sound, double now_s);

// Counts the sound against its object, or with NO_ACTOR its place. True once the NPC is used to it.
bool ears_are_used_to(Ears *ears, const HearingSettings *settings, Habituation sound);
void ears_learn_harmless(Ears *ears, ActorId object);
bool ears_know_harmless(const Ears *ears, ActorId object);
void ears_archive(Sim *sim, Archive *archive);
