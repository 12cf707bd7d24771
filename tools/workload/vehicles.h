// Vans that a host drives about a level, with NPCs inside. Every other one has its door open.
#pragma once

#include "sim/sim.h"

// The world's key that they need.
#define VEHICLES_PARTS                                                                                        \
    "\"parts\": {\"workload_van\": {\"boxes\": ["                                                             \
    "{\"min\": [-1, 0.3, -2], \"max\": [1, 0.4, 2], \"material\": \"metal\"},"                                \
    "{\"min\": [-1, 2.3, -2], \"max\": [1, 2.4, 2], \"material\": \"metal\"},"                                \
    "{\"min\": [-1, 0.4, -2], \"max\": [-0.95, 2.3, 2], \"material\": \"metal\"},"                            \
    "{\"min\": [0.95, 0.4, -2], \"max\": [1, 2.3, 2], \"material\": \"metal\"},"                              \
    "{\"min\": [-0.95, 0.4, 1.95], \"max\": [0.95, 2.3, 2], \"material\": \"glass\"}],"                       \
    "\"doors\": [{\"name\": \"back\", \"min\": [-0.95, 0.4, -2], \"max\": [0.95, 2.3, -1.95], \"material\": " \
    "\"metal\"}]}}"

typedef struct Vehicles Vehicles;

// Seats two of the simulation's NPCs in each, as far as there are any. The simulation outlives them.
Vehicles *vehicles_create(Sim *sim, uint32_t count, Error *error);
void vehicles_destroy(Vehicles *vehicles);

// Before each tick: the host's share, and then the server's.
void vehicles_drive(Vehicles *vehicles);
void vehicles_place(const Vehicles *vehicles);
