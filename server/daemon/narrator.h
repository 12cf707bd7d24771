// Tells who heard and saw what, at a pace that a person can read.
#pragma once

#include "sim/sim.h"

#include <stdio.h>

typedef struct Narrator Narrator;

Narrator *narrator_create(const Sim *sim, FILE *out);
void narrator_destroy(Narrator *narrator);
// Call after each step.
void narrator_tell(Narrator *narrator);
