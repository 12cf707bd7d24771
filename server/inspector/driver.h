// The player that the page's keyboard drives. It moves by ordinary commands, so a recording holds them.
#pragma once

#include "sim/sim.h"

// All zeroes is nobody.
typedef struct Driver {
    ActorId player;
    Vec3 heading; // level; unit length, or zero to stand
    Gait gait;
    double steered_s;
} Driver;

// Spawns the player there, or moves it there.
bool driver_place(Driver *driver, Sim *sim, Vec3 at, Error *error);
// Holds for a second, so that a page that vanishes leaves nobody running.
void driver_steer(Driver *driver, const Sim *sim, Vec3 heading, Gait gait);
void driver_leave(Driver *driver, Sim *sim);
// Before each step of the simulation.
void driver_step(Driver *driver, Sim *sim);
