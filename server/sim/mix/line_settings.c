#include "sim/mix/settings.h"

const char *const AUDIENCE_NAMES[] = {"player", "team", "earshot", NULL};
const char *const TRIGGER_NAMES[] = {
    "cue", "enemy_behind_ally", "enemy_above", "enemy_seen", "damaged", "lull", "answer", NULL};

static const Setting CHARACTER_ROWS[] = {
    INT_SETTING(Character, signature, 0, 0, 65535, "Seeds the variation of its sounds; 0 derives it from its name."),
};
const SettingTable CHARACTER_SETTINGS = SETTING_TABLE(Character, CHARACTER_ROWS);

static const Setting CUE_ROWS[] = {
    TEXT_SETTING(Cue, about, "", "A comment on when the game sends it."),
};
const SettingTable CUE_SETTINGS = SETTING_TABLE(Cue, CUE_ROWS);

static const Setting LINE_ROWS[] = {
    CHOICE_SETTING(DialogueLine, when, REQUIRED, TRIGGER_NAMES, "Its trigger."),
    NAME_SETTING(DialogueLine, cue, null, "cues", "For the trigger \"cue\": which cue."),
    NAME_SETTING(DialogueLine, answers, null, "lines", "For the trigger \"answer\": the line that it answers."),
    NAME_SETTING(DialogueLine, speaker, null, "characters", "The only character who says it; null for any."),
    NAME_SETTING(DialogueLine, subject, null, "characters",
                 "The character that the enemy, or the partner in banter, has to be; null for any."),
    CHOICE_SETTING(DialogueLine, audience, "team", AUDIENCE_NAMES,
                   "Who hears it: the player addressed, the speaker's team, or all in earshot."),
    INT_SETTING(DialogueLine, priority, 50, 0, 100,
                "Of the matching lines, the highest plays. It interrupts a lower one."),
    INT_SETTING(DialogueLine, variants, 1, 1, 256, "How many recordings of it the game has."),
    FLOAT_SETTING(DialogueLine, cooldown_s, 10, 0, 86400,
                  "The time before the same audience can hear it again, from any speaker."),
    FLOAT_SETTING(DialogueLine, length_s, 1.5, 0.1, 60, "Its duration."),
    FLOAT_SETTING(DialogueLine, chance, 1, 0, 1, "Its probability at each trigger; 0 turns it off."),
    BOOL_SETTING(DialogueLine, warning, false, "Always uses the same recording, so that players recognise it at once."),
};

static const char *line_objection(const void *filled)
{
    const DialogueLine *line = filled;
    if ((line->when == TRIGGER_CUE) != (line->cue != NO_NAME)) {
        return "a line has a \"cue\" if, and only if, its \"when\" is \"cue\"";
    }
    if ((line->when == TRIGGER_ANSWER) != (line->answers != NO_NAME)) {
        return "a line has \"answers\" if, and only if, its \"when\" is \"answer\"";
    }
    return line->warning && line->variants > 1 ? "a warning never varies, so it cannot have more than one variant"
                                               : NULL;
}
const SettingTable LINE_SETTINGS = {SETTING_ROWS(DialogueLine, LINE_ROWS), .objection = line_objection};

// clang-format off
const char DEFAULT_CHARACTERS[] = JSON_TEXT({"soldier": {}, "sniper": {}, "medic": {}, "tank": {}});

const char DEFAULT_CUES[] = JSON_TEXT({
    "objective": {"about": "The speaker has reached or taken the objective."},
    "ultimate_ready": {"about": "The speaker can use an ultimate."}
});

const char DEFAULT_LINES[] = JSON_TEXT({
    "behind_you": {"when": "enemy_behind_ally", "audience": "player", "priority": 90, "length_s": 1, "warning": true},
    "sniper_above": {"when": "enemy_above", "subject": "sniper", "priority": 80, "cooldown_s": 20, "warning": true},
    "objective": {"when": "cue", "cue": "objective", "priority": 60, "variants": 3},
    "ultimate_ready": {"when": "cue", "cue": "ultimate_ready", "priority": 50, "cooldown_s": 3, "variants": 3},
    "banter": {"when": "lull", "audience": "earshot", "priority": 10, "cooldown_s": 60, "length_s": 2.5,
               "chance": 0.2, "variants": 4},
    "banter_answer": {"when": "answer", "answers": "banter", "audience": "earshot", "priority": 10, "length_s": 2,
                      "variants": 4}
});
// clang-format on
