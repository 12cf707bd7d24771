// The fields of the NPCs' commands and events.
#include "sim/commands.h"
#include "sim/events.h"

static const Setting POST_ROWS[] = {
    NPC_SETTING(PostCommand, who, REQUIRED, "The NPC."),
    POINT_SETTING(PostCommand, at, "required", "Where it goes while it is idle."),
    POINT_SETTING(PostCommand, facing, "[0, 0, 0]", "The direction that it faces there; zero for as it does now."),
    FLOAT_SETTING(PostCommand, wander_m, 0, 0, 200, "How far from there it wanders."),
};
const SettingTable POST_COMMAND = SETTING_TABLE(PostCommand, POST_ROWS);

static const Setting ROUTINE_ROWS[] = {
    NPC_SETTING(RoutineCommand, who, REQUIRED, "The NPC."),
    NAME_SETTING(RoutineCommand, of, REQUIRED, "npcs", "The NPC of the world file whose post or patrol it takes."),
};
const SettingTable ROUTINE_COMMAND = SETTING_TABLE(RoutineCommand, ROUTINE_ROWS);

static const Setting INTENT_ROWS[] = {
    NPC_SETTING(IntentEvent, npc, REQUIRED, "The NPC."),
    CHOICE_SETTING(IntentEvent, activity, REQUIRED, ACTIVITY_NAMES, "What it is doing, or would like to."),
    POINT_SETTING(IntentEvent, to, "required", "Where it wants to be."),
    FLOAT_SETTING(IntentEvent, speed_m_per_s, REQUIRED, 0, 20, "How fast it wants to go there; 0 to stand."),
    POINT_SETTING(IntentEvent, facing, "required", "The direction that it wants to face."),
};
const SettingTable INTENT_EVENT = SETTING_TABLE(IntentEvent, INTENT_ROWS);

static const Setting BARK_ROWS[] = {
    NPC_SETTING(BarkEvent, npc, REQUIRED, "The speaker."),
    CHOICE_SETTING(BarkEvent, reason, REQUIRED, BARK_REASON_NAMES, "What it remarks on."),
};
const SettingTable BARK_EVENT = SETTING_TABLE(BarkEvent, BARK_ROWS);

static const Setting STUCK_ROWS[] = {
    NPC_SETTING(StuckEvent, npc, REQUIRED, "The NPC."),
    POINT_SETTING(StuckEvent, at, "required", "Where it gave up."),
    POINT_SETTING(StuckEvent, goal, "required", "Where it was going."),
};
const SettingTable STUCK_EVENT = SETTING_TABLE(StuckEvent, STUCK_ROWS);
