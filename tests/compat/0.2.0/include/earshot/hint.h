// The mix hints that the server sends to a player. Include <earshot/earshot.h>, not this; mix.h has the helpers.
#ifndef EARSHOT_HINT_H
#define EARSHOT_HINT_H

#include <earshot/base.h>

// ---- Hints: how one emitter sounds to one listener, for as long as it is in earshot ----

// This enum never grows, so a bucket may index a table of five.
enum EarshotBucket {
    EARSHOT_BUCKET_HIGH = 0, // at most one emitter
    EARSHOT_BUCKET_MEDIUM = 1,
    EARSHOT_BUCKET_LOW = 2,
    EARSHOT_BUCKET_CULL = 3, // a strong cut, not a mute
    EARSHOT_BUCKET_NONE = 4  // not ranked, and mixed as it is: the listener's own sounds
};

enum EarshotRelation {
    EARSHOT_RELATION_NEUTRAL = 0,
    EARSHOT_RELATION_ENEMY = 1,
    EARSHOT_RELATION_ALLY = 2,
    EARSHOT_RELATION_SELF = 3
};

// A quad delay has a tap for each corner speaker. They run clockwise from the listener's facing.
enum EarshotTap {
    EARSHOT_TAP_FRONT_RIGHT = 0,
    EARSHOT_TAP_BACK_RIGHT = 1,
    EARSHOT_TAP_BACK_LEFT = 2,
    EARSHOT_TAP_FRONT_LEFT = 3
};

enum {
    EARSHOT_BUCKETS = 4, // that are ranked
    EARSHOT_TAPS = 4,
    EARSHOT_MAX_IMPORTANCE = 120,
    EARSHOT_OPEN_LOW_PASS_HZ = 20000, // filters at these cutoffs do nothing
    EARSHOT_OPEN_HIGH_PASS_HZ = 20,
    EARSHOT_SILENT_DB = -96
};

// What the level does to the whole of a sound, reflections included. Where a room gives more than the walls take, a
// loss is below 0. This struct never grows.
typedef struct EarshotAcoustics {
    EarshotVec3 apparent_at;        // put the sound here: the way it arrives from, as far off as it travelled
    float loss_db;                  // at 1 kHz, against the level 1 m from the source
    float loss_without_distance_db; // walls, corners and rooms alone, for an engine that applies distance itself
    float obstruction;              // 0 to 1: it comes round something
    float occlusion;                // 0 to 1: it comes through something
    float low_pass_hz;              // both for filters of 12 dB an octave
    float high_pass_hz;
    float enclosure;                  // 0 in an open field, 1 in a small room
    float tap_delay_ms[EARSHOT_TAPS]; // 0 where there is no echo
    float tap_gain_db[EARSHOT_TAPS];  // against the direct sound
} EarshotAcoustics;

// The room's reverb. All zeroes is open air, and is what a 0.1 server gives. This struct never grows.
typedef struct EarshotReverb {
    float reflections_gain_db; // 0 or more: what reflections add to the direct sound, at 1 kHz
    float listener_decay_s;    // to die away by 60 dB at 1 kHz; 0 in an open field
    float source_decay_s;
    float treble_decay_ratio; // at 4 kHz and at 250 Hz against 1 kHz, at the end with the longer decay; 0 is read as 1
    float bass_decay_ratio;
} EarshotReverb;

typedef struct EarshotHint {
    uint32_t size;
    EarshotId listener, emitter;
    uint32_t bucket;   // EarshotBucket
    uint32_t relation; // EarshotRelation
    float importance;  // 0 to 120
    float age_s;       // since the server was last heard from
    EarshotAcoustics acoustics;
    EarshotReverb reverb;
    // The two parts of loss_db, whose powers add up to it. The SDK works them out for you, and does not read them.
    float direct_loss_db;    // by the best single route
    float reflected_loss_db; // 96 more than loss_db where nothing is reflected
} EarshotHint;

// ---- Sounds ----

enum EarshotCategory {
    EARSHOT_CATEGORY_FOOTSTEPS = 0,
    EARSHOT_CATEGORY_WEAPONS = 1,
    EARSHOT_CATEGORY_ABILITIES = 2,
    EARSHOT_CATEGORY_VOICE = 3,
    EARSHOT_CATEGORY_PROPS = 4
};

enum EarshotSoundFlag {
    EARSHOT_SOUND_FIXED = 1,      // never varied, so that players learn it by reflex
    EARSHOT_SOUND_ULTIMATE = 2,   // always mixed as High; play the enemy's line unless ALLY_LINE is set
    EARSHOT_SOUND_ALLY_LINE = 4,  // the ultimate is the listener's own side's
    EARSHOT_SOUND_RUNNING = 8,    // starts or updates the loop `instance`; stop it if 2 s pass with no update
    EARSHOT_SOUND_STOPPED = 16,   // ends that loop
    EARSHOT_SOUND_DETACHED = 32,  // made away from its emitter: keep to the hint that came with it
    EARSHOT_SOUND_SOFT = 64,      // a soft impact
    EARSHOT_SOUND_UNDER_WAY = 128 // began before this listener came into earshot: fade it in, or leave it out
};

enum EarshotParameter {
    EARSHOT_PARAMETER_SPEED = 0,   // metres a second
    EARSHOT_PARAMETER_WEIGHT = 1,  // kilograms
    EARSHOT_PARAMETER_FORCE = 2,   // 0 to 1: how hard the foot lands, the load on an engine
    EARSHOT_PARAMETER_SURFACE = 3, // 0 soft to 1 hard
    EARSHOT_PARAMETER_FOOTWEAR = 4 // 0 soft to 1 hard
};

enum {
    EARSHOT_MAX_CATEGORIES = 8,
    EARSHOT_MAX_PARAMETERS = 8
};

// A sound that reaches a listener.
typedef struct EarshotSound {
    uint32_t size;
    EarshotId listener, emitter;
    uint32_t game_id;  // whatever the game called this sound when it reported it; otherwise 0
    uint32_t instance; // the same in every event of one running sound
    uint32_t flags;    // EarshotSoundFlag
    uint32_t category; // EarshotCategory
    uint32_t seed;     // high half: the character's signature; low half: a count of its sounds of this recipe
    EarshotName kind, recipe, surface, footwear;
    float level_db;                           // 1 m from the source
    float parameters[EARSHOT_MAX_PARAMETERS]; // by EarshotParameter
    float fade_db;                            // 0 or more: turn it down by this, as it is barely in earshot
} EarshotSound;

// ---- Dialogue ----

enum EarshotAudience {
    EARSHOT_AUDIENCE_PLAYER = 0, // these two are heard as over a radio, wherever the speaker is
    EARSHOT_AUDIENCE_TEAM = 1,
    EARSHOT_AUDIENCE_EARSHOT = 2 // play it from the speaker, with the speaker's hint
};

// A line for the listener to play. It cuts off the speaker's earlier one.
typedef struct EarshotLine {
    uint32_t size;
    EarshotId listener, speaker;
    EarshotName line, character;
    uint32_t variant;  // which take; always 0 for a warning
    uint32_t audience; // EarshotAudience
    uint32_t priority; // 0 to 100
} EarshotLine;

// ---- The world file's tables, which the server sends once. Only those with a `size` grow, at their ends. ----

typedef struct EarshotCategoryMix {
    float gain_db[EARSHOT_BUCKETS];
    float low_pass_hz[EARSHOT_BUCKETS];
    float high_pass_hz[EARSHOT_BUCKETS];
    float priority[EARSHOT_BUCKETS]; // 0 to 100; higher wins
    float enemy_gain_db;
    float ally_gain_db;
} EarshotCategoryMix;

typedef struct EarshotMixTable {
    uint32_t size;
    float ally_ultimate_gain_db;
    float wall_loss_share; // 0 to 1: how much of loss_without_distance_db the mix applies
    EarshotCategoryMix categories[EARSHOT_MAX_CATEGORIES];
    float room_gain_share; // the same, where loss_without_distance_db is below 0
} EarshotMixTable;

enum {
    EARSHOT_MAX_LAYERS = 8,
    EARSHOT_MAX_CURVES = 6
};

// What picks a layer's set of samples.
enum EarshotBank {
    EARSHOT_BANK_SINGLE = 0,
    EARSHOT_BANK_SURFACE = 1,
    EARSHOT_BANK_FOOTWEAR = 2
};

// As the parameter runs from `from` to `to`, each pair runs from its first value to its second. Beyond, it stays.
typedef struct EarshotCurve {
    uint32_t parameter; // EarshotParameter
    float from, to;
    float gain_db[2];
    float pitch_semitones[2];
    float delay_ms[2];
} EarshotCurve;

typedef struct EarshotLayer {
    uint32_t variants; // how many samples each bank has
    uint32_t bank;     // EarshotBank
    float gain_db, delay_ms;
    float jitter_db, jitter_semitones;                     // either way, from one sound to the next
    float signature_db, signature_semitones, signature_ms; // either way, from one character to the next
    uint32_t curve_count;
    EarshotCurve curves[EARSHOT_MAX_CURVES];
} EarshotLayer;

// How to build a sound from layers. You may also fill one yourself.
typedef struct EarshotRecipe {
    uint32_t size;
    uint32_t layer_count;
    EarshotLayer layers[EARSHOT_MAX_LAYERS];
} EarshotRecipe;

#endif
