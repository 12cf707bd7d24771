// One endpoint's distance to each hub in its label, spread out so that any other label can be matched against it in
// one pass. A source fills it once for all of its listeners.
#pragma once

#include "level/acoustics/endpoint.h"

typedef struct HubTable {
    const AcousticGraph *graph;
    LabelScan *scan;
    uint16_t *steps; // for each hub
    Endpoint owner;
} HubTable;

// The shortest way that the graph knows, with every door shut.
typedef struct Meeting {
    float length_m; // an estimate, good to a few per cent; INFINITY where there is no way
    uint32_t hub;
    uint32_t far_anchor, far_entry;
} Meeting;

HubTable hub_table_create(const AcousticGraph *graph);
void hub_table_free(HubTable *table);
void hub_table_fill(HubTable *table, const Endpoint *owner);

Meeting hub_table_meet(const HubTable *table, const Endpoint *other);
// Appends the nodes from the owner's anchor to the other's. Each is in view of the next. False where they do not fit.
bool hub_table_unpack(const HubTable *table, Meeting meeting, Route *route);
