/* Earshot's mix helpers: from what the server says about an emitter to the numbers that an audio engine takes.
 *
 * <earshot/earshot.h> includes this file. Nothing here needs a connection, allocates or keeps hidden state, so any
 * thread may call it, the audio thread included.
 *
 * Keep one earshot_smoother beside each of your audio objects, and each frame:
 *
 *     earshot_smooth(&object->smoother, &hint, frame_s);      // null where there is no hint
 *     earshot_voice voice = {sizeof voice};
 *     earshot_mix_voice(&table, &object->smoother, EARSHOT_CATEGORY_FOOTSTEPS, 0, &voice);
 *     earshot_fmod fmod = {sizeof fmod};
 *     earshot_to_fmod(&voice, &fmod);                         // or earshot_to_wwise, earshot_to_openal
 *
 * When a sound starts, do the same before you start it, and ask which samples to play:
 *
 *     earshot_variation variation = {sizeof variation};
 *     earshot_vary(&recipe, &sound, &variation);
 *
 * Set `size` in every struct that has one; that lets the structs grow. Functions return 1, or 0 for a null pointer or
 * a struct that is too small. A number that is out of range, or NaN, is read as the nearest that makes sense. */
#ifndef EARSHOT_MIX_H
#define EARSHOT_MIX_H

#include <stdint.h>

#ifndef EARSHOT_API
#if defined(_WIN32) && defined(EARSHOT_BUILDING_SHARED)
#define EARSHOT_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define EARSHOT_API __attribute__((visibility("default")))
#else
#define EARSHOT_API
#endif
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Metres, right-handed, Y up. */
typedef struct earshot_vec3 {
    float x, y, z;
} earshot_vec3;

/* ---- Hints: how one emitter sounds to you, for as long as it is in earshot ---- */

enum earshot_bucket {
    EARSHOT_BUCKET_HIGH = 0, /* at most one emitter */
    EARSHOT_BUCKET_MEDIUM = 1,
    EARSHOT_BUCKET_LOW = 2,
    EARSHOT_BUCKET_CULL = 3, /* a strong cut, not a mute */
    EARSHOT_BUCKET_NONE = 4  /* not ranked, and mixed as it is: your own sounds */
};

enum earshot_relation {
    EARSHOT_RELATION_NEUTRAL = 0,
    EARSHOT_RELATION_ENEMY = 1,
    EARSHOT_RELATION_ALLY = 2,
    EARSHOT_RELATION_SELF = 3
};

/* A quad delay has a tap for each corner speaker. They run clockwise from your facing. */
enum earshot_tap {
    EARSHOT_TAP_FRONT_RIGHT = 0,
    EARSHOT_TAP_BACK_RIGHT = 1,
    EARSHOT_TAP_BACK_LEFT = 2,
    EARSHOT_TAP_FRONT_LEFT = 3
};

enum {
    EARSHOT_BUCKETS = 4, /* that are ranked */
    EARSHOT_TAPS = 4,
    EARSHOT_MAX_IMPORTANCE = 120,
    EARSHOT_OPEN_LOW_PASS_HZ = 20000, /* filters at these cutoffs do nothing */
    EARSHOT_OPEN_HIGH_PASS_HZ = 20,
    EARSHOT_SILENT_DB = -96
};

/* What the level does to a sound on its way to you. This struct never grows. */
typedef struct earshot_acoustics {
    earshot_vec3 apparent_at;       /* put the sound here: the way it arrives from, as far off as it travelled */
    float loss_db;                  /* at 1 kHz, against the level 1 m from the source */
    float loss_without_distance_db; /* walls and corners alone, for an engine that applies distance itself */
    float obstruction;              /* 0 to 1: it comes round something */
    float occlusion;                /* 0 to 1: it comes through something */
    float low_pass_hz;
    float high_pass_hz;
    float enclosure;                  /* 0 in an open field, 1 in a small room: a reverb send */
    float tap_delay_ms[EARSHOT_TAPS]; /* 0 where no wall answers */
    float tap_gain_db[EARSHOT_TAPS];  /* against the direct sound */
} earshot_acoustics;

typedef struct earshot_hint {
    uint32_t size;
    uint32_t emitter;
    uint32_t bucket;   /* earshot_bucket */
    uint32_t relation; /* earshot_relation */
    float importance;  /* 0 to 120 */
    float age_s;       /* since the server was last heard from */
    earshot_acoustics acoustics;
} earshot_hint;

/* ---- Sounds ---- */

enum earshot_category {
    EARSHOT_CATEGORY_FOOTSTEPS = 0,
    EARSHOT_CATEGORY_WEAPONS = 1,
    EARSHOT_CATEGORY_ABILITIES = 2,
    EARSHOT_CATEGORY_VOICE = 3,
    EARSHOT_CATEGORY_PROPS = 4
};

enum earshot_sound_flag {
    EARSHOT_SOUND_FIXED = 1,     /* never varied, so that players learn it by reflex */
    EARSHOT_SOUND_ULTIMATE = 2,  /* always mixed as High; play the enemy's line unless ALLY_LINE is set */
    EARSHOT_SOUND_ALLY_LINE = 4, /* the ultimate is your own side's */
    EARSHOT_SOUND_RUNNING = 8,   /* starts or updates the loop `instance`; stop it if 2 s pass with no update */
    EARSHOT_SOUND_STOPPED = 16,  /* ends that loop */
    EARSHOT_SOUND_DETACHED = 32, /* made away from its emitter: keep to the hint that came with it */
    EARSHOT_SOUND_SOFT = 64      /* a soft impact */
};

enum earshot_parameter {
    EARSHOT_PARAMETER_SPEED = 0,   /* metres a second */
    EARSHOT_PARAMETER_WEIGHT = 1,  /* kilograms */
    EARSHOT_PARAMETER_FORCE = 2,   /* 0 to 1: how hard the foot lands, the load on an engine */
    EARSHOT_PARAMETER_SURFACE = 3, /* 0 soft to 1 hard */
    EARSHOT_PARAMETER_FOOTWEAR = 4 /* 0 soft to 1 hard */
};

enum {
    EARSHOT_MAX_CATEGORIES = 8,
    EARSHOT_MAX_PARAMETERS = 8,
    EARSHOT_NO_RECIPE = 0xFFFF
};

typedef struct earshot_sound {
    uint32_t size;
    uint32_t emitter;
    uint32_t game_id;  /* whatever the game called this sound when it reported it; otherwise 0 */
    uint32_t instance; /* the same in every event of one running sound */
    uint32_t flags;    /* earshot_sound_flag */
    uint32_t seed;     /* high half: the character's signature; low half: a count of its sounds of this recipe */
    uint16_t kind;     /* in the server's table of sound kinds */
    uint16_t category; /* earshot_category */
    uint16_t recipe;   /* in the server's table of recipes, or EARSHOT_NO_RECIPE */
    uint16_t surface;  /* in the server's table of materials */
    uint32_t footwear; /* in the server's table of footwear */
    float level_db;    /* 1 m from the source */
    float parameters[EARSHOT_MAX_PARAMETERS]; /* by earshot_parameter */
} earshot_sound;

/* ---- From bucket to mix ---- */

typedef struct earshot_bucket_mix {
    float gain_db;
    float low_pass_hz;
    float high_pass_hz;
    float priority; /* 0 to 100; higher wins */
} earshot_bucket_mix;

typedef struct earshot_category_mix {
    earshot_bucket_mix buckets[EARSHOT_BUCKETS];
    float enemy_gain_db;
    float ally_gain_db;
} earshot_category_mix;

/* The world file's `mix` settings, as the server sends them when you join. */
typedef struct earshot_mix_table {
    uint32_t size;
    float ally_ultimate_gain_db;
    earshot_category_mix categories[EARSHOT_MAX_CATEGORIES];
} earshot_mix_table;

/* One emitter's hint, smoothed. All zeroes is a fresh one, which takes its first hint at once. It never grows. */
typedef struct earshot_smoother {
    uint32_t started;
    float importance;
    float bucket_shares[EARSHOT_BUCKETS]; /* what they lack of 1 is neutral */
    float enemy_share, ally_share;
    earshot_acoustics acoustics;
    float reserved[6];
} earshot_smoother;

/* Moves towards `hint` by `elapsed_s`: within 50 ms into a better bucket, more slowly into a worse one. With a null
 * hint, or one more than half a second old, it glides to neutral: the plain distance mix, never Cull. */
EARSHOT_API int32_t earshot_smooth(earshot_smoother *smoother, const earshot_hint *hint, float elapsed_s);

/* All that one playing sound needs, in physical units. */
typedef struct earshot_voice {
    uint32_t size;
    float importance;
    float make_up_db;            /* from bucket, category and side */
    float priority;              /* 0 to 100; higher wins */
    earshot_acoustics acoustics; /* the cutoffs now include the bucket's filter */
} earshot_voice;

/* `sound_flags` are the sound's own, or 0. A null table gives no make-up gain and a middling priority. */
EARSHOT_API int32_t earshot_mix_voice(const earshot_mix_table *table, const earshot_smoother *smoother,
                                      uint32_t category, uint32_t sound_flags, earshot_voice *voice);

/* ---- Audio engines. Each applies distance itself, so these leave it out. ---- */

/* Obstruction and occlusion drive the project's own curves; `loss_db` and the filters are for a project without. */
typedef struct earshot_wwise {
    uint32_t size;
    float importance;  /* a game parameter: raise its range to 120 */
    float make_up_db;  /* a game parameter on Make-Up Gain */
    float loss_db;     /* 0 or less: a game parameter on Voice Volume */
    float low_pass;    /* 0 to 100 */
    float high_pass;   /* 0 to 100 */
    float priority;    /* 0 to 100; higher wins */
    float obstruction; /* 0 to 1 */
    float occlusion;   /* 0 to 1 */
    float tap_delay_s[EARSHOT_TAPS];
    float tap_send[EARSHOT_TAPS]; /* 0 to 1: auxiliary send values */
} earshot_wwise;

typedef struct earshot_fmod {
    uint32_t size;
    float importance;
    float volume;       /* linear: make-up gain less the loss to walls and corners */
    float low_pass_hz;  /* 20 to 20,000 */
    float high_pass_hz; /* 20 to 20,000 */
    int32_t priority;   /* 0 to 256; lower wins */
    /* For set3DOcclusion, in a project that uses it instead of `volume` and the filters. */
    float make_up_volume, direct_occlusion, reverb_occlusion;
    float tap_delay_ms[EARSHOT_TAPS];
    float tap_volume[EARSHOT_TAPS];
} earshot_fmod;

typedef struct earshot_openal {
    uint32_t size;
    float gain;    /* AL_GAIN; it can pass 1, so raise AL_MAX_GAIN or leave headroom */
    float gain_hf; /* AL_BANDPASS_GAINHF, at OpenAL's 5 kHz */
    float gain_lf; /* AL_BANDPASS_GAINLF, at OpenAL's 250 Hz */
    float tap_delay_s[EARSHOT_TAPS];
    float tap_gain[EARSHOT_TAPS];
    earshot_vec3 tap_direction[EARSHOT_TAPS]; /* AL_POSITION of a source with AL_SOURCE_RELATIVE */
} earshot_openal;

EARSHOT_API int32_t earshot_to_wwise(const earshot_voice *voice, earshot_wwise *wwise);
EARSHOT_API int32_t earshot_to_fmod(const earshot_voice *voice, earshot_fmod *fmod);
EARSHOT_API int32_t earshot_to_openal(const earshot_voice *voice, earshot_openal *openal);

/* ---- Procedural variation ---- */

enum {
    EARSHOT_MAX_LAYERS = 8,
    EARSHOT_MAX_CURVES = 6,
    EARSHOT_LAYER_NAME_SIZE = 32
};

/* What picks a layer's set of samples. */
enum earshot_bank {
    EARSHOT_BANK_SINGLE = 0,
    EARSHOT_BANK_SURFACE = 1,
    EARSHOT_BANK_FOOTWEAR = 2
};

/* As the parameter runs from `from` to `to`, each pair runs from its first value to its second. Beyond, it stays. */
typedef struct earshot_curve {
    uint32_t parameter; /* earshot_parameter */
    float from, to;
    float gain_db[2];
    float pitch_semitones[2];
    float delay_ms[2];
} earshot_curve;

typedef struct earshot_layer {
    char name[EARSHOT_LAYER_NAME_SIZE]; /* "heel" */
    uint32_t variants;                  /* how many samples each bank has */
    uint32_t bank;                      /* earshot_bank */
    float gain_db, delay_ms;
    float jitter_db, jitter_semitones;                     /* either way, from one sound to the next */
    float signature_db, signature_semitones, signature_ms; /* either way, from one character to the next */
    uint32_t curve_count;
    earshot_curve curves[EARSHOT_MAX_CURVES];
} earshot_layer;

/* The server sends the world file's recipes when you join. You may also fill one yourself. */
typedef struct earshot_recipe {
    uint32_t size;
    uint32_t layer_count;
    earshot_layer layers[EARSHOT_MAX_LAYERS];
} earshot_recipe;

/* Play your samples[layer][bank][variant]. */
typedef struct earshot_layer_choice {
    uint32_t bank;
    uint32_t variant;
    float gain_db;
    float pitch; /* a ratio: 2 is an octave up */
    float delay_ms;
} earshot_layer_choice;

typedef struct earshot_variation {
    uint32_t size;
    uint32_t layer_count;
    earshot_layer_choice layers[EARSHOT_MAX_LAYERS]; /* in the recipe's order */
} earshot_variation;

/* Depends on its arguments alone, so every client chooses alike, whatever it missed. No layer with two variants or
 * more repeats one in a character's next sound. Call it again at each update of a running sound: the variants stay,
 * while gain and pitch follow the parameters. A fixed sound, or a null recipe, gives one unchanged layer. */
EARSHOT_API int32_t earshot_vary(const earshot_recipe *recipe, const earshot_sound *sound,
                                 earshot_variation *variation);

#ifdef __cplusplus
}
#endif

#endif
