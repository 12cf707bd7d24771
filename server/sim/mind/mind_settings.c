#include "mind/mind.h"

const char *const ALERT_LEVEL_NAMES[] = {"idle", "suspicious", "searching", "alert", NULL};
const char *const SENSE_NAMES[] = {"sight", "hearing", NULL};
const char *const TRACKING_NAMES[] = {"none", "detected", "lost", NULL};
const char *const CAUSE_NAMES[] = {"script", "damage",  "touch", "sound",     "glimpse",  "sight", "distraction",
                                   "body",   "warning", "decay", "all_clear", "harmless", NULL};

static const Setting ROWS[] = {
    FLOAT_SETTING(MindSettings, suspicious_s, 8, 0.1, 3600, "How long it stays suspicious with nothing new."),
    FLOAT_SETTING(MindSettings, searching_s, 20, 0.1, 3600, "How long it searches with nothing new."),
    FLOAT_SETTING(MindSettings, alert_s, 8, 0.1, 3600, "How long it stays alert with nothing new."),
    FLOAT_SETTING(MindSettings, persist_s, 45, 0, 3600,
                  "How much longer it keeps a level while it is still on its way to look."),
    FLOAT_SETTING(MindSettings, importance_fade, 40, 0, 1000,
                  "How much less its focus matters with each step of calming down."),
    FLOAT_SETTING(MindSettings, attention_s, 1, 0.1, 60,
                  "How long a new focus resists an equally important percept; three times that while still sensed."),
    FLOAT_SETTING(MindSettings, lose_sight_s, 1, 0.25, 60, "How long a target has to be out of view to be lost."),
    FLOAT_SETTING(MindSettings, lose_hearing_s, 3, 0.2, 60, "How long a target has to be silent to be lost."),
    FLOAT_SETTING(MindSettings, forget_s, 30, 0.1, 3600,
                  "How long a lost target is remembered. Certainty fades to nothing over this time."),
    BOOL_SETTING(MindSettings, reports_sight_continuously, false,
                 "Repeats the event \"seen\" with every look, not only on the change."),
    BOOL_SETTING(MindSettings, reports_hearing_continuously, false,
                 "Repeats the event \"hearing_detected\" with every sound, not only on the change."),
};
const SettingTable MIND_SETTINGS = SETTING_TABLE(MindSettings, ROWS);
