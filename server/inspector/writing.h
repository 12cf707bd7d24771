// JSON for the page. What comes `before` a value is written as it is: writing_point(out, ",\"at\":", at).
#pragma once

#include "inspector/history.h"

#include <stdio.h>

// To a hundredth. What is not finite is null.
void writing_number(FILE *out, const char *before, double number);
void writing_point(FILE *out, const char *before, Vec3 point);
// Null for null.
void writing_text(FILE *out, const char *before, const char *text);
// Its middle, and its three half-edges.
void writing_box(FILE *out, const char *before, const Box *box);
// The members of an object, without the braces, by its table. Actors are given by id.
void writing_fields(FILE *out, const char *before, const WorldDef *world, const SettingTable *table,
                    const void *filled);
// The same for an event, as `earshot run` prints it. A verdict comes with its `outcome`.
void writing_history_event(FILE *out, const WorldDef *world, const HistoryEvent *history_event);
// Its verdict in words, or null where it has none.
const char *writing_outcome(const HistoryEvent *history_event);

// The comma before every item but the first.
static inline const char *comma(uint32_t place)
{
    return place > 0 ? "," : "";
}
