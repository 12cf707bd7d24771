// A struct as JSON, by the table that describes it: an event for `earshot run`, or a belief for the inspector.
#pragma once

#include "content/text/json.h"
#include "sim/sim.h"

typedef struct JsonStyle {
    const WorldDef *world;
    const Sim *sim;        // which names the actors; with null they are given by id
    double steps_per_unit; // to which reals are rounded
} JsonStyle;

// Adds a member to `object` for each key. The table has no texts, lists or boxes, and no group with a key.
void settings_as_json(const SettingTable *table, const void *filled, JsonStyle style, Json *object, Arena *arena);
