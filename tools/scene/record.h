// What `earshot run` prints on one line, and what expectations are held against: an event, or a piece of state.
#pragma once

#include "sim/sim.h"

#include <stdio.h>

// These follow the kinds of event.
enum {
    RECORD_NPC = EVENT_KIND_COUNT,
    RECORD_BELIEF,
    RECORD_KIND_COUNT,
    RECORD_MAX_FIELDS = 32,
    FIELD_MAX_NUMBERS = 8,
};

typedef struct SceneField {
    const Setting *row;
    const char *text; // for a name or a choice; null for none
    uint32_t number_count;
    double numbers[FIELD_MAX_NUMBERS]; // rounded as they are printed
} SceneField;

typedef struct SceneRecord {
    uint32_t kind;
    uint32_t field_count;
    SceneField fields[RECORD_MAX_FIELDS]; // "t" is the first
    const char *why;                      // an explanation in words, or null
} SceneRecord;

extern const char *const SCENE_RECORD_NAMES[]; // by kind; ends with null

const SettingTable *scene_record_table(uint32_t kind);
// Gives the fields their rows, and no values.
void scene_record_outline(SceneRecord *record, uint32_t kind);
// Whether the row's value is a text, and not numbers.
bool scene_record_field_is_text(const Setting *row);

void scene_record_event(SceneRecord *record, const Sim *sim, const Event *event);
void scene_record_npc(SceneRecord *record, const Sim *sim, const Actor *npc);
void scene_record_belief(SceneRecord *record, const Sim *sim, const Actor *npc, const Belief *belief);

// As JSON, with no line end.
void scene_record_print(FILE *out, const SceneRecord *record);
