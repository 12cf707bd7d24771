// The sounds that are alive.
#pragma once

#include "sim/sound/sound.h"
#include "sim/state.h"

typedef struct LiveSound {
    Sound sound;
    uint32_t rank;  // the greater, the more it matters
    double ends_s;  // set when it is first carried
    double due_s;   // when it is next carried
    uint32_t turns; // times that it has been carried since it started or changed
    double carried_s;
    uint64_t carried_revision; // of the obstacles
} LiveSound;

typedef struct Sounds {
    LiveSound *items; // `noise.max_sounds` of them
    uint32_t count;
    uint32_t serial;
    uint32_t floor_rank; // no sound ranks lower
    uint32_t cursor;     // where the search for one to drop goes on
} Sounds;

extern const SimModule SOUNDS_MODULE;
void sounds_expire(Sim *sim);

// Starts a running sound, or changes the emitter's with the same game_id.
bool sound_start(Sim *sim, Sound sound, Error *error);
bool sound_stop(Sim *sim, ActorId emitter, int32_t game_id);
// Puts back one from a save, if there is room. `usual_db` is what its kind and its emitter then gave a running one.
void sound_restore(Sim *sim, const LiveSound *saved, float usual_db);
void sounds_archive(Sim *sim, Archive *archive);

static inline const SoundKind *sound_kind(const Sim *sim, const Sound *sound)
{
    return &sim->world->sounds.items[sound->kind];
}
