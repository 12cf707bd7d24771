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

typedef struct Field {
    const Setting *row;
    const char *text; // for a name or a choice; null for none
    uint32_t number_count;
    double numbers[FIELD_MAX_NUMBERS]; // rounded as they are printed
} Field;

typedef struct Record {
    uint32_t kind;
    uint32_t field_count;
    Field fields[RECORD_MAX_FIELDS]; // "t" is the first
    const char *why;                 // an explanation in words, or null
} Record;

const char *record_name(uint32_t kind);
// Gives the fields their rows, and no values.
void record_outline(Record *record, uint32_t kind);
// Whether the row's value is a text, and not numbers.
bool field_is_text(const Setting *row);

void record_event(Record *record, const Sim *sim, const Event *event);
void record_npc(Record *record, const Sim *sim, const Actor *npc);
void record_belief(Record *record, const Sim *sim, const Actor *npc, const Belief *belief);

// As JSON, with no line end.
void record_print(FILE *out, const Record *record);
