#include "sim/mix/settings.h"

static const char *const PARAMETER_NAMES[] = {"speed", "weight", "force", "surface", "footwear", NULL};
static const char *const BANK_NAMES[] = {"single", "surface", "footwear", NULL};

static const Setting CURVE_ROWS[] = {
    CHOICE_SETTING(ParameterCurve, parameter, REQUIRED, PARAMETER_NAMES,
                   "Its input: speed in m/s, weight in kg, the others from 0 to 1."),
    FLOAT_SETTING(ParameterCurve, from, 0, 0, 100000, "The input at which each pair below has its first value."),
    FLOAT_SETTING(ParameterCurve, to, 1, 0, 100000, "The input at which each pair below has its second value."),
    FLOATS_SETTING(ParameterCurve, gain_db, "[0, 0]", -96, 24, "Added to the layer's gain."),
    FLOATS_SETTING(ParameterCurve, pitch_semitones, "[0, 0]", -48, 48, "Added to its pitch."),
    FLOATS_SETTING(ParameterCurve, delay_ms, "[0, 0]", -2000, 2000, "Added to its delay."),
};

static const char *curve_objection(const void *filled)
{
    const ParameterCurve *curve = filled;
    return curve->from < curve->to ? NULL : "a curve's \"from\" must be less than its \"to\"";
}
static const SettingTable CURVE_SETTINGS = {SETTING_ROWS(ParameterCurve, CURVE_ROWS), .objection = curve_objection};

static const Setting LAYER_ROWS[] = {
    TEXT_SETTING(Layer, name, REQUIRED, "A label. Clients identify a layer by its index."),
    INT_SETTING(Layer, variants, 4, 1, 256, "How many samples each of its banks has."),
    CHOICE_SETTING(Layer, bank, "single", BANK_NAMES, "What selects its sample bank."),
    FLOAT_SETTING(Layer, gain_db, 0, -96, 24, "Its gain."),
    FLOAT_SETTING(Layer, delay_ms, 0, 0, 2000, "How long after the sound's start it plays."),
    FLOAT_SETTING(Layer, jitter_db, 1, 0, 24, "The random variation of its gain from sound to sound."),
    FLOAT_SETTING(Layer, jitter_semitones, 0.4, 0, 24, "The same for its pitch."),
    FLOAT_SETTING(Layer, signature_db, 0, 0, 24, "The variation of its gain from character to character."),
    FLOAT_SETTING(Layer, signature_semitones, 0, 0, 24, "The same for its pitch."),
    FLOAT_SETTING(Layer, signature_ms, 0, 0, 500, "The same for its delay."),
    LIST_SETTING(Layer, curves, "[]", CURVE_SETTINGS, MIX_MAX_CURVES, "How the sound's parameters modulate it."),
};
static const SettingTable LAYER_SETTINGS = SETTING_TABLE(Layer, LAYER_ROWS);

static const Setting RECIPE_ROWS[] = {
    LIST_SETTING(Recipe, layers, "required", LAYER_SETTINGS, MIX_MAX_LAYERS, "The samples that play together."),
};

static const char *recipe_objection(const void *filled)
{
    const Recipe *recipe = filled;
    return recipe->layers.count > 0 ? NULL : "a recipe needs at least one layer";
}
const SettingTable RECIPE_SETTINGS = {SETTING_ROWS(Recipe, RECIPE_ROWS), .objection = recipe_objection};

// clang-format off
const char DEFAULT_RECIPES[] = JSON_TEXT({
    "footstep": {"layers": [
        {"name": "heel", "variants": 6, "bank": "footwear", "signature_db": 2, "signature_semitones": 4, "curves": [
            {"parameter": "weight", "from": 40, "to": 200, "gain_db": [-1, 3], "pitch_semitones": [2, -6]},
            {"parameter": "footwear", "gain_db": [-2, 2], "pitch_semitones": [-2, 2]},
            {"parameter": "force", "gain_db": [-2, 2]}]},
        {"name": "toe", "variants": 6, "bank": "surface", "gain_db": -4, "delay_ms": 90,
         "signature_db": 3, "signature_semitones": 4, "signature_ms": 20, "curves": [
            {"parameter": "speed", "from": 1, "to": 6, "gain_db": [-2, 2], "delay_ms": [0, -55]},
            {"parameter": "surface", "gain_db": [-2, 2], "pitch_semitones": [-3, 3]}]},
        {"name": "gear", "variants": 5, "gain_db": -14, "delay_ms": 30, "jitter_db": 2,
         "signature_db": 4, "signature_semitones": 7, "curves": [
            {"parameter": "speed", "from": 1, "to": 6, "gain_db": [-10, 2]}]}]},
    "shot": {"layers": [
        {"name": "blast", "signature_semitones": 2, "curves": [{"parameter": "force", "pitch_semitones": [1, -1]}]},
        {"name": "crack", "gain_db": -3, "signature_semitones": 2}]},
    "impact": {"layers": [
        {"name": "body", "jitter_semitones": 1, "signature_semitones": 3, "curves": [
            {"parameter": "weight", "from": 0, "to": 100, "pitch_semitones": [4, -6]}]},
        {"name": "ring", "bank": "surface", "gain_db": -6, "jitter_semitones": 1, "curves": [
            {"parameter": "force", "gain_db": [-10, 3]}]}]},
    "engine": {"layers": [
        {"name": "idle", "variants": 1, "signature_semitones": 1, "curves": [
            {"parameter": "speed", "from": 0, "to": 30, "gain_db": [0, -18], "pitch_semitones": [0, 12]},
            {"parameter": "weight", "from": 200, "to": 10000, "pitch_semitones": [4, -8]}]},
        {"name": "drive", "variants": 1, "signature_semitones": 1, "curves": [
            {"parameter": "speed", "from": 0, "to": 8, "gain_db": [-24, 0]},
            {"parameter": "speed", "from": 0, "to": 30, "pitch_semitones": [-5, 12]},
            {"parameter": "weight", "from": 200, "to": 10000, "pitch_semitones": [4, -8]}]},
        {"name": "strain", "variants": 1, "curves": [
            {"parameter": "force", "gain_db": [-36, -4], "pitch_semitones": [0, 3]}]}]}
});
// clang-format on
