#include "scene/record.h"

#include "content/settings/as_json.h"
#include "content/settings/tables.h"

#include <string.h>

typedef struct NpcState {
    ActorId npc;
    Vec3 at, facing;
    AlertLevel level;
    Life life;
} NpcState;

typedef struct BeliefState {
    ActorId npc, target;
    Vec3 believed_at;
    float age_s, certainty;
} BeliefState;

static const Setting NPC_ROWS[] = {
    NPC_SETTING(NpcState, npc, REQUIRED, "The NPC."),
    POINT_SETTING(NpcState, at, "required", "Its feet."),
    POINT_SETTING(NpcState, facing, "required", "Where it looks."),
    CHOICE_SETTING(NpcState, level, REQUIRED, ALERT_LEVEL_NAMES, "Its alert level."),
    CHOICE_SETTING(NpcState, life, REQUIRED, LIFE_NAMES, "Whether it is awake."),
};
static const SettingTable NPC_STATE = SETTING_TABLE(NpcState, NPC_ROWS);

static const Setting BELIEF_ROWS[] = {
    NPC_SETTING(BeliefState, npc, REQUIRED, "The NPC."),
    ACTOR_SETTING(BeliefState, target, REQUIRED, "Whom it remembers."),
    POINT_SETTING(BeliefState, believed_at, "required", "The last known position."),
    FLOAT_SETTING(BeliefState, age_s, REQUIRED, 0, 1e9, "How old that is."),
    FLOAT_SETTING(BeliefState, certainty, REQUIRED, 0, 1, "How sure of it the NPC still is."),
};
static const SettingTable BELIEF_STATE = SETTING_TABLE(BeliefState, BELIEF_ROWS);

static const Setting TIME_ROW = {.key = "t", .type = SETTING_FLOAT};

const char *const SCENE_RECORD_NAMES[RECORD_KIND_COUNT + 1] = {
#define ON_KIND(UPPER, lower, ...) #lower,
#include "schema/events.def"
    [RECORD_NPC] = "npc",
    [RECORD_BELIEF] = "belief",
};

const SettingTable *scene_record_table(uint32_t kind)
{
    return kind == RECORD_NPC ? &NPC_STATE : kind == RECORD_BELIEF ? &BELIEF_STATE : event_table(kind);
}

const Setting *scene_record_row(uint32_t kind, const char *key)
{
    return strcmp(key, TIME_ROW.key) == 0 ? &TIME_ROW : settings_find(scene_record_table(kind), key, NULL);
}

static SceneRecord record_of(uint32_t kind, const Sim *sim, const void *fields, Arena *arena)
{
    Json *json = json_new(arena, JSON_OBJECT);
    json_add_number(arena, json, TIME_ROW.key, round(sim_time_s(sim) * 1e4) / 1e4);
    json_add_text(arena, json, "event", SCENE_RECORD_NAMES[kind]);
    settings_as_json(scene_record_table(kind), fields, (JsonStyle){sim_world(sim), sim, 1e3}, json, arena);
    return (SceneRecord){kind, json};
}

SceneRecord scene_record_event(const Sim *sim, const Event *event, Arena *arena)
{
    return record_of(event->kind, sim, (const char *)event + offsetof(Event, fields), arena);
}

SceneRecord scene_record_npc(const Sim *sim, const Actor *npc, Arena *arena)
{
    NpcState state = {npc->id, npc->at, npc->facing, sim_mind(sim, npc->id)->level, npc->life};
    return record_of(RECORD_NPC, sim, &state, arena);
}

SceneRecord scene_record_belief(const Sim *sim, const Actor *npc, const Belief *belief, Arena *arena)
{
    double now_s = sim_time_s(sim);
    BeliefState state = {npc->id, belief->source, belief->at, (float)(now_s - belief->updated_s),
                         memory_belief_certainty(belief, &npc->traits->mind, now_s)};
    return record_of(RECORD_BELIEF, sim, &state, arena);
}
