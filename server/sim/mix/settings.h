// The world file's keys for the mix: "mix", "mix_presets", "recipes", "characters", "cues" and "lines".
#pragma once

#include "base/memory.h"
#include "base/settings.h"

#include <earshot/hint.h>

#include <stdbool.h>

typedef enum EarshotBucket Bucket;

typedef enum EarshotCategory Category;
#define CATEGORY_COUNT (EARSHOT_CATEGORY_PROPS + 1)

// Why an emitter matters to a listener. The threats come first.
typedef enum Factor {
    FACTOR_DAMAGED_ME,
    FACTOR_SHOT_AT_ME,
    FACTOR_HUNTING_ME,
    FACTOR_SCRIPTED,
    FACTOR_NEAR,
    FACTOR_SEES_ME,
    FACTOR_LOOKS_AT_ME,
    FACTOR_I_LOOK_AT_IT,
    FACTOR_ENEMY,
    FACTOR_FIRING,
    FACTOR_HEARD,
    FACTOR_COUNT
} Factor;

typedef enum EarshotParameter Parameter;
#define PARAMETER_COUNT (EARSHOT_PARAMETER_FOOTWEAR + 1)

enum {
    RANKED_BUCKETS = EARSHOT_BUCKET_NONE,
    MAX_IMPORTANCE = 120,
    MIX_MAX_HINTS = 64, // for one listener
    MIX_MAX_RECIPES = 64,
    MIX_MAX_LAYERS = 8,
    MIX_MAX_CURVES = 6,
    MIX_MAX_LINES = 4096,
};

// Each ends with null.
extern const char *const BUCKET_NAMES[], *const CATEGORY_NAMES[], *const FACTOR_NAMES[], *const AUDIENCE_NAMES[],
                                                                                             *const TRIGGER_NAMES[];

typedef struct FactorSettings {
    float weight, hold_s, fade_s;
} FactorSettings;

typedef struct BucketSettings {
    int32_t size;
    float min_importance;
} BucketSettings;

typedef struct CategorySettings {
    float gain_db[RANKED_BUCKETS];
    float low_pass_hz[RANKED_BUCKETS];
    float high_pass_hz[RANKED_BUCKETS];
    float priority[RANKED_BUCKETS];
    float enemy_gain_db, ally_gain_db;
} CategorySettings;

typedef struct MixSettings {
    FactorSettings factors[FACTOR_COUNT];
    float ally_share;
    float near_m, far_m;
    float look_deg;
    float near_miss_m;
    float notice_m;
    float forget_s, rhythm_s;

    BucketSettings buckets[EARSHOT_BUCKET_CULL];
    float hysteresis, min_stay_s;

    CategorySettings categories[CATEGORY_COUNT];
    float ultimate_s, ally_ultimate_gain_db;
    float wall_loss_share, room_gain_share, echo_gain_db;
    float fade_in_db;

    float lull_s, line_range_m;
} MixSettings;

typedef struct MixPreset {
    const char *name;
    MixSettings mix;
} MixPreset;

typedef struct ParameterCurve {
    Parameter parameter;
    float from, to;
    float gain_db[2], pitch_semitones[2], delay_ms[2];
} ParameterCurve;

typedef enum EarshotBank Bank;

typedef struct Layer {
    const char *name;
    int32_t variants;
    Bank bank;
    float gain_db, delay_ms;
    float jitter_db, jitter_semitones;
    float signature_db, signature_semitones, signature_ms;
    LIST(ParameterCurve) curves;
} Layer;

typedef struct Recipe {
    const char *name;
    LIST(Layer) layers;
} Recipe;

typedef struct Character {
    const char *name;
    int32_t signature;
} Character;

typedef struct Cue {
    const char *name;
    const char *about;
} Cue;

typedef enum LineTrigger {
    TRIGGER_CUE,
    TRIGGER_ENEMY_BEHIND_ALLY,
    TRIGGER_ENEMY_ABOVE,
    TRIGGER_ENEMY_SEEN,
    TRIGGER_DAMAGED,
    TRIGGER_LULL,
    TRIGGER_ANSWER,
} LineTrigger;

typedef enum EarshotAudience Audience;

// A line of dialogue, and the rule for saying it.
typedef struct DialogueLine {
    const char *name;
    LineTrigger when;
    int32_t cue, answers;     // or NO_NAME
    int32_t speaker, subject; // characters, or NO_NAME for any
    Audience audience;
    int32_t priority, variants;
    float cooldown_s, length_s, chance;
    bool warning;
} DialogueLine;

// The mix's part of a world.
typedef struct MixDef {
    LIST(MixPreset) mix_presets;
    int32_t preset;
    MixSettings mix;
    LIST(Recipe) recipes;
    LIST(Character) characters;
    LIST(Cue) cues;
    LIST(DialogueLine) lines;
} MixDef;

// The mix's part of a kind of sound.
typedef struct SoundKindMix {
    Category category;
    int32_t recipe; // or NO_NAME
    bool fixed, ultimate;
} SoundKindMix;

// The mix's part of an actor.
typedef struct ActorMix {
    int32_t character; // or NO_NAME
} ActorMix;

// Embed each as a group with a null key.
extern const SettingTable MIX_DEF_SETTINGS, SOUND_KIND_MIX_SETTINGS, ACTOR_MIX_SETTINGS;

// What the files of this folder share.
extern const SettingTable MIX_SETTINGS, RECIPE_SETTINGS, CHARACTER_SETTINGS, CUE_SETTINGS, LINE_SETTINGS;
extern const char DEFAULT_RECIPES[], DEFAULT_CHARACTERS[], DEFAULT_CUES[], DEFAULT_LINES[];
