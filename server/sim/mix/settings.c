#include "sim/mix/settings.h"

const char *const BUCKET_NAMES[] = {"high", "medium", "low", "cull", "none", NULL};
const char *const CATEGORY_NAMES[] = {"footsteps", "weapons", "abilities", "voice", "props", NULL};
const char *const FACTOR_NAMES[] = {"damaged_me",  "shot_at_me",   "hunting_me", "scripted", "near",  "sees_me",
                                    "looks_at_me", "i_look_at_it", "enemy",      "firing",   "heard", NULL};

// A group whose rows, and so whose defaults, are its own.
#define OWN_GROUP(name, Struct, member, Group, sentence, ...)                                       \
    {                                                                                               \
        .key = (name), .type = SETTING_GROUP, .offset = offsetof(Struct, member), .fallback = "{}", \
        .about = (sentence), .table = &(const SettingTable)                                         \
        {                                                                                           \
            .rows = (const Setting[]){__VA_ARGS__}, .struct_size = sizeof(Group),                   \
            .row_count = sizeof((const Setting[]){__VA_ARGS__}) / sizeof(Setting)                   \
        }                                                                                           \
    }

#define FACTOR(name, factor, points, hold, fade, sentence)                                            \
    OWN_GROUP(name, MixSettings, factors[factor], FactorSettings, sentence,                           \
              FLOAT_SETTING(FactorSettings, weight, points, 0, 120, "The importance that it adds."),  \
              FLOAT_SETTING(FactorSettings, hold_s, hold, 0, 60, "How long it then counts in full."), \
              FLOAT_SETTING(FactorSettings, fade_s, fade, 0, 60, "How long it takes to fade after that."))

#define BUCKET(name, bucket, seats, most, least, sentence)                                      \
    OWN_GROUP(name, MixSettings, buckets[bucket], BucketSettings, sentence,                     \
              INT_SETTING(BucketSettings, size, seats, 0, most, "How many emitters it holds."), \
              FLOAT_SETTING(BucketSettings, min_importance, least, 0, 120, "The importance needed to enter it."))

#define CATEGORY(name, category, gains, low_passes, high_passes, priorities, enemy, ally, sentence)                   \
    OWN_GROUP(name, MixSettings, categories[category], CategorySettings, sentence,                                    \
              FLOATS_SETTING(CategorySettings, gain_db, gains, -60, 24, "Make-up gain in High, Medium, Low, Cull."),  \
              FLOATS_SETTING(CategorySettings, low_pass_hz, low_passes, 20, 20000, "Low-pass cutoff in each."),       \
              FLOATS_SETTING(CategorySettings, high_pass_hz, high_passes, 20, 20000, "High-pass cutoff in each."),    \
              FLOATS_SETTING(CategorySettings, priority, priorities, 0, 100, "Voice priority in each; higher wins."), \
              FLOAT_SETTING(CategorySettings, enemy_gain_db, enemy, -60, 24, "Added for an enemy."),                  \
              FLOAT_SETTING(CategorySettings, ally_gain_db, ally, -60, 24, "Added for an ally."))

// Gathers rows of a struct under a key of their own.
#define SECTION(name, Struct, rows, sentence)                                        \
    {                                                                                \
        .key = (name), .type = SETTING_GROUP, .fallback = "{}", .about = (sentence), \
        .table = &(const SettingTable)SETTING_TABLE(Struct, rows)                    \
    }

static const Setting FACTOR_ROWS[] = {
    FACTOR("damaged_me", FACTOR_DAMAGED_ME, 60, 2, 2, "It damaged the listener."),
    FACTOR("shot_at_me", FACTOR_SHOT_AT_ME, 50, 2, 2, "Its shot passed within near_miss_m of the listener."),
    FACTOR("hunting_me", FACTOR_HUNTING_ME, 30, 1, 2, "It is an NPC that chases, or searches for, the listener."),
    FACTOR("scripted", FACTOR_SCRIPTED, 120, 0, 1,
           "The game gave it importance; this is the weight for an importance of 120."),
    FACTOR("near", FACTOR_NEAR, 40, 1, 1, "It is near, measured along the sound's path."),
    FACTOR("sees_me", FACTOR_SEES_ME, 10, 2, 2, "It is an enemy with the listener in view."),
    FACTOR("looks_at_me", FACTOR_LOOKS_AT_ME, 15, 2, 3, "It is an enemy that looks straight at the listener."),
    FACTOR("i_look_at_it", FACTOR_I_LOOK_AT_IT, 6, 0.6, 0.4, "The listener looks straight at it."),
    FACTOR("enemy", FACTOR_ENEMY, 12, 1, 1, "It is hostile to the listener."),
    FACTOR("firing", FACTOR_FIRING, 12, 2, 2, "The listener heard its weapon or ability."),
    FACTOR("heard", FACTOR_HEARD, 10, 2, 2, "The listener heard it at all."),
};

static const Setting BUCKET_ROWS[] = {
    BUCKET("high", EARSHOT_BUCKET_HIGH, 1, 1, 30, "The one greatest threat."),
    BUCKET("medium", EARSHOT_BUCKET_MEDIUM, 2, 32, 18, "The next few."),
    BUCKET("low", EARSHOT_BUCKET_LOW, 7, 60, 3, "The background. All the rest are in Cull."),
    FLOAT_SETTING(MixSettings, hysteresis, 8, 0, 120, "The lead in importance needed to take another emitter's slot."),
    FLOAT_SETTING(MixSettings, min_stay_s, 1, 0, 30,
                  "How long an emitter keeps its slot against anything but a new threat."),
};

static const Setting CATEGORY_ROWS[] = {
    CATEGORY("footsteps", EARSHOT_CATEGORY_FOOTSTEPS, "[9, 2, -5, -20]", "[20000, 20000, 9000, 3000]",
             "[20, 20, 120, 250]", "[90, 65, 35, 5]", 3, -6, "The mix of footsteps."),
    CATEGORY("weapons", EARSHOT_CATEGORY_WEAPONS, "[6, -4, -9, -20]", "[20000, 20000, 9000, 3000]",
             "[20, 20, 120, 250]", "[95, 70, 40, 10]", 0, -3, "The mix of weapons."),
    CATEGORY("abilities", EARSHOT_CATEGORY_ABILITIES, "[6, -2, -7, -18]", "[20000, 20000, 10000, 4000]",
             "[20, 20, 100, 200]", "[100, 75, 45, 15]", 0, -3, "The mix of abilities and ultimates."),
    CATEGORY("voice", EARSHOT_CATEGORY_VOICE, "[4, 0, -3, -12]", "[20000, 20000, 14000, 6000]", "[20, 20, 20, 150]",
             "[98, 80, 55, 25]", 0, 0, "The mix of speech and shouts."),
    CATEGORY("props", EARSHOT_CATEGORY_PROPS, "[4, -1, -6, -18]", "[20000, 20000, 9000, 3000]", "[20, 20, 120, 250]",
             "[80, 55, 25, 0]", 0, 0, "The mix of impacts, doors and machines."),
};

static const Setting MIX_ROWS[] = {
    SECTION("factors", MixSettings, FACTOR_ROWS,
            "What makes an emitter important to a listener. The sum is cut off at 120."),
    SECTION("buckets", MixSettings, BUCKET_ROWS, "How emitters are ranked."),
    SECTION("categories", MixSettings, CATEGORY_ROWS, "What each bucket does to each category of sound."),
    FLOAT_SETTING(MixSettings, ally_share, 0.5, 0, 1, "How much an ally's nearness and noise count."),
    FLOAT_SETTING(MixSettings, near_m, 3, 0, 250, "Within this an emitter counts as near in full."),
    FLOAT_SETTING(MixSettings, far_m, 40, 1, 250, "Beyond this it is not near at all."),
    FLOAT_SETTING(MixSettings, look_deg, 25, 1, 90, "How far off its gaze something is still looked at."),
    FLOAT_SETTING(MixSettings, near_miss_m, 1.5, 0, 20, "A shot that passes this close was a shot at the listener."),
    FLOAT_SETTING(MixSettings, notice_m, 40, 0, 250, "A character in view within this has a hint before it sounds."),
    FLOAT_SETTING(MixSettings, forget_s, 6, 0.5, 600,
                  "How long a hint outlasts the last sound or sight of its emitter."),
    FLOAT_SETTING(MixSettings, rhythm_s, 6, 0, 60,
                  "A factor that recurs within this time is then held across such gaps."),
    FLOAT_SETTING(MixSettings, ultimate_s, 3, 0, 120, "How long an ultimate has top importance, by default."),
    FLOAT_SETTING(MixSettings, ally_ultimate_gain_db, -6, -60, 0,
                  "The gain of an ultimate's ally line, relative to its enemy line."),
    FLOAT_SETTING(MixSettings, wall_loss_share, 0.5, 0, 1,
                  "How much of the loss to walls and corners the mix applies: samples span less than real sounds do."),
    FLOAT_SETTING(MixSettings, room_gain_share, 0.5, 0, 1,
                  "How much of a room's gain the mix applies. Lower it if your sounds fall off slowly with distance."),
    FLOAT_SETTING(MixSettings, fade_in_db, 0, 0, 60,
                  "How far a sound is turned down at the edge of earshot, so that it fades in."),
    FLOAT_SETTING(MixSettings, echo_gain_db, -9, -96, 0,
                  "The gain of a nearby wall's echo, relative to the direct sound."),
    FLOAT_SETTING(MixSettings, lull_s, 12, 1, 3600, "The time with no fighting and no talk after which banter begins."),
    FLOAT_SETTING(MixSettings, line_range_m, 12, 1, 100,
                  "How close an enemy is to count as behind an ally, and two characters are to banter."),
};

static const char *mix_objection(const void *filled)
{
    const MixSettings *mix = filled;
    const BucketSettings *buckets = mix->buckets;
    if (buckets[EARSHOT_BUCKET_HIGH].min_importance < buckets[EARSHOT_BUCKET_MEDIUM].min_importance) {
        return "buckets: medium's min_importance is above high's; a better bucket cannot be easier to enter";
    }
    if (buckets[EARSHOT_BUCKET_MEDIUM].min_importance < buckets[EARSHOT_BUCKET_LOW].min_importance) {
        return "buckets: low's min_importance is above medium's; a better bucket cannot be easier to enter";
    }
    int32_t seats =
        buckets[EARSHOT_BUCKET_HIGH].size + buckets[EARSHOT_BUCKET_MEDIUM].size + buckets[EARSHOT_BUCKET_LOW].size;
    if (seats == 0 || seats >= MIX_MAX_HINTS) {
        return "buckets: the sizes of high, medium and low must add up to between 1 and 63";
    }
    if (mix->near_m >= mix->far_m) {
        return "near_m must be less than far_m";
    }
    for (int category = 0; category < CATEGORY_COUNT; category++) {
        for (int bucket = 0; bucket < RANKED_BUCKETS; bucket++) {
            if (mix->categories[category].high_pass_hz[bucket] >= mix->categories[category].low_pass_hz[bucket]) {
                return "categories: each high_pass_hz must be below its bucket's low_pass_hz, or nothing passes";
            }
        }
    }
    return NULL;
}
const SettingTable MIX_SETTINGS = {SETTING_ROWS(MixSettings, MIX_ROWS), .objection = mix_objection};

// In stealth a step's loudness has to tell how near it is, so buckets change it little and High is for a real threat.
// clang-format off
static const char DEFAULT_PRESETS[] = JSON_TEXT({
    "action": {},
    "stealth": {
        "buckets": {"high": {"min_importance": 50}, "medium": {"size": 4, "min_importance": 10}, "low": {"size": 12}},
        "categories": {
            "footsteps": {"gain_db": [3, 0, -3, -12], "enemy_gain_db": 0, "ally_gain_db": -3},
            "weapons": {"gain_db": [3, 0, -3, -12]},
            "abilities": {"gain_db": [3, 0, -3, -12]},
            "voice": {"gain_db": [3, 0, -3, -12]},
            "props": {"gain_db": [3, 0, -3, -12]}
        },
        "wall_loss_share": 0.75,
        "fade_in_db": 12
    }
});
// clang-format on

static const Setting PRESET_ROWS[] = {
    INLINE_SETTINGS(MixPreset, mix, MIX_SETTINGS),
};
static const SettingTable PRESET_SETTINGS = SETTING_TABLE(MixPreset, PRESET_ROWS);

static const Setting CHOSEN_MIX_ROWS[] = {
    NAME_SETTING(MixDef, preset, "action", "mix_presets", "The mix to start from; the other keys here override it."),
    {.type = SETTING_GROUP,
     .offset = offsetof(MixDef, mix),
     .fallback = "{}",
     .table = &MIX_SETTINGS,
     .inherits = "preset"},
};

static const Setting MIX_DEF_ROWS[] = {
    SECTION("mix", MixDef, CHOSEN_MIX_ROWS, "What each player's mix favours."),
    CATALOGUE_SETTING(MixDef, mix_presets, DEFAULT_PRESETS, PRESET_SETTINGS, 64,
                      "Whole mixes, for mix.preset to name."),
    CATALOGUE_SETTING(MixDef, recipes, DEFAULT_RECIPES, RECIPE_SETTINGS, MIX_MAX_RECIPES,
                      NEEDS_RESTART("How clients build varied sounds from layers.")),
    CATALOGUE_SETTING(MixDef, characters, DEFAULT_CHARACTERS, CHARACTER_SETTINGS, 1024,
                      "Identities that give an actor a voice and distinctive footsteps."),
    CATALOGUE_SETTING(MixDef, cues, DEFAULT_CUES, CUE_SETTINGS, 1024, "Game events that can trigger lines."),
    CATALOGUE_SETTING(MixDef, lines, DEFAULT_LINES, LINE_SETTINGS, MIX_MAX_LINES,
                      "Lines of dialogue, each with the rule for saying it."),
};
const SettingTable MIX_DEF_SETTINGS = SETTING_TABLE(MixDef, MIX_DEF_ROWS);

static const Setting SOUND_KIND_MIX_ROWS[] = {
    CHOICE_SETTING(SoundKindMix, category, "props", CATEGORY_NAMES, "Which of the mix's categories it belongs to."),
    NAME_SETTING(SoundKindMix, recipe, null, "recipes", "How clients vary it."),
    BOOL_SETTING(SoundKindMix, fixed, false, "Never varies, whatever its recipe, so that players learn it by reflex."),
    BOOL_SETTING(SoundKindMix, ultimate, false, "Gives its emitter top importance for both teams, and never varies."),
};
const SettingTable SOUND_KIND_MIX_SETTINGS = SETTING_TABLE(SoundKindMix, SOUND_KIND_MIX_ROWS);

static const Setting ACTOR_MIX_ROWS[] = {
    NAME_SETTING(ActorMix, character, null, "characters", "Who it is. Only a character speaks lines."),
};
const SettingTable ACTOR_MIX_SETTINGS = SETTING_TABLE(ActorMix, ACTOR_MIX_ROWS);
