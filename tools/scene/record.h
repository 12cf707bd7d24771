// What `earshot run` prints on one line, and what expectations are held against: an event, or a piece of state.
#pragma once

#include "content/text/json.h"
#include "sim/sim.h"

// These follow the kinds of event.
enum {
    RECORD_NPC = EVENT_KIND_COUNT,
    RECORD_BELIEF,
    RECORD_KIND_COUNT,
};

typedef struct SceneRecord {
    uint32_t kind;
    Json *json; // "t", "event", and then its fields, rounded as they are printed
} SceneRecord;

extern const char *const SCENE_RECORD_NAMES[]; // by kind; ends with null

const SettingTable *scene_record_table(uint32_t kind);
// Of "t" or a field. Null for any other key.
const Setting *scene_record_row(uint32_t kind, const char *key);

SceneRecord scene_record_event(const Sim *sim, const Event *event, Arena *arena);
SceneRecord scene_record_npc(const Sim *sim, const Actor *npc, Arena *arena);
SceneRecord scene_record_belief(const Sim *sim, const Actor *npc, const Belief *belief, Arena *arena);
