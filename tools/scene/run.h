// Plays a scene from start to end, prints its records, and judges its expectations.
#pragma once

#include "scene/play.h"
#include "scene/record.h"

typedef struct RunOptions {
    SimConfig config;
    FILE *records;                  // or null
    bool prints[RECORD_KIND_COUNT]; // which kinds go there
    bool explains_mix;              // adds what each importance is made of
    FILE *failures;                 // or null
} RunOptions;

typedef struct RunResult {
    uint32_t failures;
    uint64_t digest;
} RunResult;

// Fails where the scene cannot be played. Expectations that fail are counted in the result.
bool scene_run(const Scene *scene, const RunOptions *options, RunResult *result, Error *error);
// Holds the expectations at the scene's other tick rates, and sees that each control breaks them. Adds to `failures`.
bool scene_run_variants(const Scene *scene, const RunOptions *options, RunResult *result, Error *error);
