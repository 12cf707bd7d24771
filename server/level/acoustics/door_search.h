// The ways from a source through doors. A short way through a shut door and a long one through open ones may each be
// best, depending on the listener, so every way that no other beats in both length and loss is kept.
#pragma once

#include "base/heap.h"
#include "level/acoustics/hub_table.h"

#define NO_ARRIVAL UINT32_MAX

// Sound coming out of a door.
typedef struct Arrival {
    uint32_t doorway;
    uint32_t before; // the arrival from the door before this one, or NO_ARRIVAL
    uint32_t door_count;
    float length_m;
    float loss_db[BAND_COUNT]; // in the doors
    bool by_air;               // none of them is shut
} Arrival;

// All zeroes is an empty search.
typedef struct DoorSearch {
    ARRAY(Arrival) arrivals;
    IdArray kept; // of `arrivals`, shortest first

    ARRAY(struct DoorwayState) states;
    Heap frontier;
    IdArray near;
} DoorSearch;

void door_search_free(DoorSearch *search);
void door_search_run(DoorSearch *search, const Obstacles *obstacles, const HubTable *source, float range_m);

// Appends the nodes from the source's anchor to the arrival's doorway, and adds the doors passed.
// `scratch` is left filled from that doorway. False where they do not fit.
bool door_search_unpack(const DoorSearch *search, uint32_t arrival, const HubTable *source, HubTable *scratch,
                        Route *route, DoorSet *doors);
