// What a world file says about kinds of sound, and about footsteps.
#pragma once

#include "base/decibels.h"
#include "sim/ids.h"
#include "sim/mix/settings.h"

// The kinds that every world has, by their place in its list. A world may change them, and add its own.
typedef enum BuiltInSound {
    SOUND_FOOTSTEP,
    SOUND_IMPACT,
    SOUND_GUNSHOT,
    SOUND_SHOUT,
    SOUND_DOOR,
    SOUND_BREAKAGE,
    SOUND_DRAG,
    SOUND_DEBRIS,
    SOUND_EXPLOSION,
    SOUND_SPEECH,
    SOUND_RADIO,
    SOUND_ENGINE,
    SOUND_ABILITY,
    SOUND_ULTIMATE,
} BuiltInSound;

typedef struct SoundKind {
    const char *name;
    float level_db;
    float spectrum_db[BAND_COUNT];
    float range_m;
    float lifetime_s;
    float importance;
    int32_t min_degree, max_degree;
    bool alarms_allies;
    bool habit_forming;
    bool strikes_floor;
    SoundKindMix mix;
} SoundKind;

static inline int32_t sound_kind_degree(const SoundKind *kind, int32_t degree)
{
    return (int32_t)clamp_f((float)degree, (float)kind->min_degree, (float)kind->max_degree);
}

typedef struct Footwear {
    const char *name;
    float gain_db;
} Footwear;

// For the whole world, under the key "noise".
typedef struct NoiseSettings {
    int32_t max_sounds;
    float class_db[LOUDNESS_COUNT];
    float running_db, crouching_db, crawling_db, climbing_db, landing_db;
    float db_per_doubled_weight;
    float importance_per_degree;
    float player_threshold_db;
    float blame_s;
} NoiseSettings;

extern const char DEFAULT_SOUNDS[], DEFAULT_FOOTWEAR[];
extern const SettingTable SOUND_KIND_SETTINGS;
extern const SettingTable FOOTWEAR_SETTINGS;
extern const SettingTable NOISE_SETTINGS;
