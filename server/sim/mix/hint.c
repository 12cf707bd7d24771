// What scenes and recordings show of a hint.
#include "sim/mix/hint.h"

const char *const MIX_RELATION_NAMES[] = {"neutral", "enemy", "ally", "self", NULL};

static const Setting DECAY_ROWS[] = {
    FLOAT_SETTING(HintDecay, listener_decay_s, REQUIRED, 0, 1000, "How long the listener's place rings at 1 kHz."),
    FLOAT_SETTING(HintDecay, source_decay_s, REQUIRED, 0, 1000, "How long the sound's place does."),
    FLOAT_SETTING(HintDecay, treble_decay_ratio, REQUIRED, 0, 1000, "The longer one at 4 kHz, against 1 kHz."),
    FLOAT_SETTING(HintDecay, bass_decay_ratio, REQUIRED, 0, 1000, "The longer one at 250 Hz, against 1 kHz."),
};
static const SettingTable DECAY_FIELDS = SETTING_TABLE(HintDecay, DECAY_ROWS);

static const Setting ACOUSTICS_ROWS[] = {
    POINT_SETTING(HintAcoustics, apparent_at, "required", "Where it seems to be."),
    FLOAT_SETTING(HintAcoustics, loss_db, REQUIRED, -1000, 1000, "The loss at 1 kHz; below 0 for a gain."),
    FLOAT_SETTING(HintAcoustics, loss_without_distance_db, REQUIRED, -1000, 1000,
                  "The part due to walls, corners and rooms."),
    FLOAT_SETTING(HintAcoustics, direct_loss_db, REQUIRED, -1000, 1000, "The loss by the best single route alone."),
    FLOAT_SETTING(HintAcoustics, reflected_loss_db, REQUIRED, -1000, 1000, "The loss by reflections alone."),
    INLINE_SETTINGS(HintAcoustics, decay, DECAY_FIELDS),
    FLOAT_SETTING(HintAcoustics, obstruction, REQUIRED, 0, 1, "How much it comes round something."),
    FLOAT_SETTING(HintAcoustics, occlusion, REQUIRED, 0, 1, "How much it comes through something."),
    FLOAT_SETTING(HintAcoustics, low_pass_hz, REQUIRED, 20, 20000, "The low-pass cutoff."),
    FLOAT_SETTING(HintAcoustics, high_pass_hz, REQUIRED, 20, 20000, "The high-pass cutoff."),
    FLOAT_SETTING(HintAcoustics, enclosure, REQUIRED, 0, 1, "How enclosed the place is."),
    FLOATS_SETTING(HintAcoustics, tap_delay_ms, "required", 0, 10000, "The echoes, clockwise from the front right."),
};
static const SettingTable ACOUSTICS_FIELDS = SETTING_TABLE(HintAcoustics, ACOUSTICS_ROWS);

static const Setting HINT_ROWS[] = {
    ACTOR_SETTING(Hint, emitter, null, "Who made it."),
    CHOICE_SETTING(Hint, relation, REQUIRED, MIX_RELATION_NAMES, "What that is to the listener."),
    CHOICE_SETTING(Hint, bucket, REQUIRED, BUCKET_NAMES, "The emitter's bucket."),
    FLOAT_SETTING(Hint, importance, REQUIRED, 0, 120, "The emitter's importance."),
    INLINE_SETTINGS(Hint, acoustics, ACOUSTICS_FIELDS),
};
const SettingTable HINT_SETTINGS = SETTING_TABLE(Hint, HINT_ROWS);
