// What the files behind propagation.h share.
#pragma once

#include "level/acoustics/door_search.h"
#include "level/acoustics/enclosure.h"
#include "level/acoustics/site.h"
#include "level/acoustics/tighten.h"

struct Propagator {
    const Level *level;
    const Obstacles *obstacles;
    Air air;

    SiteCache sites;

    Vec3 source;                         // where the sound was made
    PathEnd enters;                      // the air
    float structure_loss_db[BAND_COUNT]; // between the two
    bool is_struck;
    Enclosure enclosure;
    float range_m;

    // The source's share of the work, each part done when a listener first needs it.
    bool is_located, table_filled, doors_started;
    Site origin; // of `enters`
    HubTable source_table;
    DoorSearch door_search;
    ReverbField field;

    HubTable listener_table, spare_table;
    Heap promising; // arrivals, by their estimated length at the listener
    IdArray exits;
    DoorSet crossed;
    Route chain;
    TightRoute piece, whole; // a route is tightened in pieces, between the walls that it crosses
    Path air_path;
    InteriorPropagators interiors;
};
