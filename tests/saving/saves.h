// Saving and loading for tests. What has to work fails the test with its error.
#pragma once

#include "sim/saving/saving.h"
#include "support/test_world.h"

// Release with ARRAY_FREE().
Bytes save_of(const Sim *sim, const LoadedWorld *world);
// Null, with the error, where it is refused.
Sim *try_to_load(Bytes save, const LoadedWorld *world, const SimConfig *config, Error *error);
Sim *load(Bytes save, const LoadedWorld *world, const SimConfig *config);
// Of every field of the latest step's events, in their order.
uint64_t digest_of_events(const Sim *sim);
